package fingerprint

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strconv"
)

// A program is one package, cut into its top-level declarations.
type program struct {
	positions *token.FileSet
	all       []*declaration
	named     map[string][]*declaration // all but the methods
}

type declaration struct {
	name, receiver string
	variable       bool
	node           ast.Node
	file           *file
}

type file struct {
	text    []byte
	syntax  *ast.File
	imports map[string]string // the path behind each name
	unnamed []string          // dot and blank imports, whose uses do not show
}

func newProgram() *program {
	return &program{positions: token.NewFileSet(), named: map[string][]*declaration{}}
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

func (p *program) add(name string, text []byte) error {
	syntax, err := parser.ParseFile(p.positions, name, text, 0)
	if err != nil {
		return err
	}
	f := &file{text: text, syntax: syntax, imports: map[string]string{}}
	for _, spec := range syntax.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		switch {
		case spec.Name == nil:
			f.imports[path.Base(majorVersion.ReplaceAllString(imported, ""))] = imported
		case spec.Name.Name == "." || spec.Name.Name == "_":
			f.unnamed = append(f.unnamed, imported)
		default:
			f.imports[spec.Name.Name] = imported
		}
	}
	for _, decl := range syntax.Decls {
		for _, d := range declarations(decl) {
			if d.file, p.all = f, append(p.all, d); d.receiver == "" {
				p.named[d.name] = append(p.named[d.name], d)
			}
		}
	}
	return nil
}

func declarations(decl ast.Decl) (list []*declaration) {
	if function, ok := decl.(*ast.FuncDecl); ok {
		return []*declaration{{name: function.Name.Name, receiver: receiver(function), node: function}}
	}
	group := decl.(*ast.GenDecl)
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			list = append(list, &declaration{name: spec.Name.Name, node: spec})
		case *ast.ValueSpec:
			for i, name := range spec.Names {
				if name.Name != "_" {
					list = append(list, &declaration{name: name.Name, variable: group.Tok == token.VAR, node: definition(group, spec, i)})
				}
			}
		}
	}
	return list
}

// definition returns what decides the value of a spec's name number i, however it is grouped: GoNB regroups them.
func definition(group *ast.GenDecl, spec *ast.ValueSpec, i int) ast.Node {
	switch {
	case group.Tok == token.CONST && (spec.Values == nil || slices.Contains(identifiers(spec), "iota")):
		return group // its value depends on its place
	case len(spec.Values) == len(spec.Names):
		return &ast.ValueSpec{Names: spec.Names[i : i+1], Type: spec.Type, Values: spec.Values[i : i+1]}
	}
	return spec
}

func identifiers(node ast.Node) (names []string) {
	for n := range ast.Preorder(node) {
		if identifier, ok := n.(*ast.Ident); ok {
			names = append(names, identifier.Name)
		}
	}
	return names
}

func receiver(function *ast.FuncDecl) string {
	if function.Recv == nil || len(function.Recv.List) == 0 {
		return ""
	}
	return identifiers(function.Recv.List[0].Type)[0]
}

// at returns the declaration that covers a line of a file, or nil.
func (p *program) at(name string, line int) *declaration {
	for _, d := range p.all {
		from, to := p.positions.Position(d.node.Pos()), p.positions.Position(d.node.End())
		if from.Filename == name && from.Line <= line && line <= to.Line {
			return d
		}
	}
	return nil
}

func (p *program) sum(d *declaration) string {
	text := func(node ast.Node) []byte {
		if node == nil {
			return nil
		}
		return d.file.text[p.positions.Position(node.Pos()).Offset:p.positions.Position(node.End()).Offset]
	}
	if spec, ok := d.node.(*ast.ValueSpec); ok && len(spec.Names) == 1 && len(spec.Values) == 1 { // others may stand between its parts
		return sumOfTokens(fmt.Appendf(nil, "%s %s = %s", d.name, text(spec.Type), text(spec.Values[0])))
	}
	return sumOfTokens(text(d.node))
}
