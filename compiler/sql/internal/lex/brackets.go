package lex

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Angles is the text of the Brackets of ARRAY<…>, MAP<…> and STRUCT<…>.
const Angles = "<…>"

var closers = map[string]string{"(": ")", "[": "]", "{": "}", Angles: ">"}

func bracketName(t Token) string {
	if t.Is("(") || t.Is(")") {
		return "parenthesis"
	}
	return "bracket"
}

func neverClosed(opener Token) *Error {
	return opener.Errorf("this %s is never closed", bracketName(opener))
}

// isSeparator reports whether a colon, which the text comes before, is that of a[i:j], {a:b} or
// STRUCT<a:INT>, and so starts no parameter.
func isSeparator(before string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	return inWord(last) || strings.ContainsRune("'\"`[])}", last)
}

// groupAngles makes one token of each <…> in Hive's spelling of a type, so that the commas
// in it set no columns apart.
func groupAngles(tokens []Token) []Token {
	out := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.Is("<") && i > 0 && slices.ContainsFunc([]string{"array", "map", "struct"}, out[len(out)-1].Is) {
			if inner, length := angled(tokens[i+1:]); length > 0 {
				i += length
				t = Token{Kind: Brackets, Text: Angles, Start: t.Start, End: tokens[i].End, Inner: groupAngles(inner)}
			}
		}
		out = append(out, t)
	}
	return out
}

// angled returns what comes before the > that closes a <, and how many tokens that takes with
// the >. That is none if they could not be part of a type.
func angled(tokens []Token) (inner []Token, length int) {
	depth := 1
	for i, t := range tokens {
		switch {
		case t.Is("<") && depth < MaxNesting:
			depth++
		case t.Is(">>") && depth > 1:
			t.Text = ">"
			inner, depth = append(inner, t), depth-1
			fallthrough
		case t.Is(">"):
			if depth--; depth == 0 {
				return inner, i + 1
			}
		case t.Kind == Symbol && !t.Is(",") && !t.Is(":"), t.Kind == Number, t.Kind == Param, t.Is("and"), t.Is("or"):
			return nil, 0
		}
		inner = append(inner, t)
	}
	return nil, 0
}
