// Package fingerprint names a computation by all that its result depends on: its values, by content,
// and its code, by tokens. Equal fingerprints mean that a cached result may be used.
//
// The code is found, not listed. A value brings the code of its type; a package brings its imports; and
// in package experiment and in a cell, where unrelated things share a package, a declaration brings
// only those that it mentions.
package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"go/scanner"
	"go/token"
	"io"
	"slices"
	"strings"
)

// sumOfTokens hashes Go or assembly without its comments and layout.
func sumOfTokens(text []byte) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	var tokens strings.Builder
	separator := "" // held back, since one before a closing bracket comes and goes with a line break
	for {
		_, kind, literal := s.Scan()
		switch kind {
		case token.EOF:
			return sumOfTexts(tokens.String())
		case token.COMMENT:
			if !strings.HasPrefix(literal, "//go:") || strings.HasPrefix(literal, "//go:generate") {
				continue // the compiler obeys the others
			}
		case token.COMMA, token.SEMICOLON:
			separator += kind.String()
			continue
		case token.RPAREN, token.RBRACK, token.RBRACE:
			separator = ""
		}
		for _, part := range [...]string{separator, kind.String(), literal, "\x00"} {
			tokens.WriteString(part)
		}
		separator = ""
	}
}

// sumOfTexts hashes a set of texts, whatever their order.
func sumOfTexts(texts ...string) string {
	h := sha256.New()
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		_, _ = io.WriteString(h, text+"\n")
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}
