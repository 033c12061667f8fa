package fingerprint

import (
	"go/ast"
	"go/token"
	"slices"
)

// A reach is the part of a program that some declarations can run. It goes by names alone,
// so it may hold too much, which costs a recomputation, but never too little.
type reach struct {
	*program
	found    []*declaration
	selected map[string]bool // the names that follow a dot
	foreign  [][2]string     // what is taken from other packages: the import path, and the name
}

// reach follows the roots and every init. A type brings the methods that something selects, and its exported
// ones, which other packages may call through an interface. The hub is a type that no one calls that way.
func (p *program) reach(roots []*declaration, hub string) *reach {
	r := &reach{program: p, selected: map[string]bool{}}
	r.follow(slices.Concat(roots, p.named["init"])...)
	for before := -1; before < len(r.found); {
		before = len(r.found)
		for _, d := range p.all {
			wanted := r.selected[d.name] || token.IsExported(d.name) && d.receiver != hub
			if wanted && slices.ContainsFunc(p.named[d.receiver], r.has) {
				r.follow(d)
			}
		}
	}
	return r
}

func (r *reach) has(d *declaration) bool { return slices.Contains(r.found, d) }

func (r *reach) follow(list ...*declaration) {
	for _, d := range list {
		if r.has(d) {
			continue
		}
		r.found = append(r.found, d)
		for _, path := range d.file.unnamed {
			r.foreign = append(r.foreign, [2]string{path, ""})
		}
		ast.Inspect(d.node, func(node ast.Node) bool { return r.visit(d, node) })
	}
}

func (r *reach) visit(in *declaration, node ast.Node) (deeper bool) {
	switch node := node.(type) {
	case *ast.Ident:
		if function, ok := in.node.(*ast.FuncDecl); ok && function.Name == node {
			return false // a method may share its name with a type
		}
		if in.file.global(node) {
			r.follow(r.named[node.Name]...)
		}
	case *ast.KeyValueExpr:
		// The parser cannot tell a field's name from a map's key, and may take either for a local name.
		if key, ok := node.Key.(*ast.Ident); ok {
			r.follow(r.named[key.Name]...)
		}
	case *ast.SelectorExpr:
		if x, ok := node.X.(*ast.Ident); ok && in.file.global(x) && r.named[x.Name] == nil {
			path, known := in.file.imports[x.Name]
			if !known {
				path = x.Name
			}
			r.foreign = append(r.foreign, [2]string{path, node.Sel.Name})
			return false
		}
		r.selected[node.Sel.Name] = true
		ast.Inspect(node.X, func(node ast.Node) bool { return r.visit(in, node) })
		return false
	}
	return true
}

// global reports whether a name is not that of a parameter, a field or a local declaration.
// The type checker would need every imported package to say so; the parser's own scopes do not.
func (f *file) global(name *ast.Ident) bool {
	return name.Obj == nil || name.Obj == f.syntax.Scope.Lookup(name.Name)
}

// sums returns one for each declaration that was found.
func (r *reach) sums() (sums []string) {
	for _, d := range r.found {
		sums = append(sums, r.sum(d))
	}
	return sums
}
