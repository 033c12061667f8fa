package load

import (
	"regexp"
	"strings"

	"github.com/samber/lo"
)

// What the customary names of files, arrays and columns mean.
var (
	dataWords  = []string{"x", "xs", "image", "images", "img", "imgs", "data", "features", "fea", "pixels", "inputs", "faces"}
	labelWords = []string{"y", "ys", "label", "labels", "lbl", "lbls", "labs", "classlabels", "target", "targets", "class", "classes", "gnd"}
	fileWords  = []string{"idx", "ubyte", "byte", "gz", "npy", "csv", "tsv", "txt"}
	splitWords = map[string]split{
		"train": train, "training": train, "trn": train,
		"valid": valid, "validation": valid, "val": valid, "dev": valid, "publictest": valid,
		"test": test, "testing": test, "tst": test, "t10k": test, "privatetest": test,
	}

	wordPattern  = regexp.MustCompile(`t10k|(?i:p(?:ublic|rivate)test)|\p{Lu}?\p{Ll}+|\p{Lu}+|\d+`)
	idxPattern   = regexp.MustCompile(`(?i)idx\d`)
	gluedPattern = regexp.MustCompile(`(?i)\b(?:([xy])(train|valid|val|test)|(train|valid|test)([xy]|data|images|labels|targets))\b`)
)

// words splits "train-images", "x_train", "Xtrain" or "trainX" into lower-case words.
func words(name string) []string {
	name = gluedPattern.ReplaceAllString(idxPattern.ReplaceAllString(name, " "), "$1$3 $2$4")
	return convert(wordPattern.FindAllString(name, -1), strings.ToLower)
}

func isDataName(name string) bool  { return lo.Some(words(name), dataWords) }
func isLabelName(name string) bool { return lo.Some(words(name), labelWords) }

func splitOf(name string) split {
	return lo.LastOrEmpty(lo.Compact(convert(words(name), func(w string) split { return splitWords[w] })))
}

// family is what the names of a file of examples and of its labels share.
func family(name string) string {
	return strings.Join(filter(words(name), func(w string) bool {
		return !oneOf(w, dataWords...) && !oneOf(w, labelWords...) && !oneOf(w, fileWords...)
	}), " ")
}

func withoutSplit(name string) string {
	return strings.Join(filter(words(name), func(w string) bool { return splitWords[w] == unmarked }), " ")
}

// isHidden reports whether a file is an operating system's or an editor's own.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, ":Zone.Identifier") ||
		oneOf(strings.ToLower(name), "__macosx", "__pycache__", "thumbs.db", "desktop.ini", "@eadir")
}

var emnistPattern = regexp.MustCompile(`(?i)^emnist[-_](balanced|byclass|bymerge|digits|letters|mnist)([-_.]|$)`)

// isEMNIST reports whether a file has the name and a format under which EMNIST
// is distributed. Nothing in its content shows that the images are transposed.
func isEMNIST(src *source) bool {
	return oneOf(src.format, formatIDX, formatCSV, formatMAT) && emnistPattern.MatchString(src.name())
}
