package lex

import (
	"cmp"
	"iter"
	"slices"
)

// The limits of one statement.
const (
	maxTokens  = 1_000_000
	MaxNesting = 200 // of parentheses and brackets
)

// A Statement is the text up to a semicolon or the end of the file.
type Statement struct {
	Comments []Token // the line comments before its first token
	Tokens   []Token // if Err is set, only some from before the error
	Err      *Error
}

// Statements yields the statements of a file. One may have only comments.
func Statements(text string) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		for s := (scanner{text: text}); s.pos < len(text); {
			if !yield(s.statement()) {
				return
			}
		}
	}
}

func (s *scanner) statement() Statement {
	var st Statement
	var open []int // the index in st.Tokens of each unclosed parenthesis
	for count := 0; ; {
		t, err := s.next()
		st.Err = cmp.Or(st.Err, err)
		opens, closes := t.Is("(") || t.Is("[") || t.Is("{"), t.Is(")") || t.Is("]") || t.Is("}")
		switch {
		case t.Kind == End, t.Is(";"):
			if st.Err == nil && len(open) > 0 {
				st.Err = neverClosed(st.Tokens[open[len(open)-1]])
			}
			st.Tokens = groupAngles(st.Tokens)
			return st
		case st.Err != nil:
			continue
		case t.Kind == Comment:
			if count == 0 {
				st.Comments = append(st.Comments, t)
			}
			continue
		case count == maxTokens:
			st.Err = t.Errorf("the statement has more than %d tokens", maxTokens)
		case opens && len(open) == MaxNesting:
			st.Err = t.Errorf("parentheses nest more than %d deep", MaxNesting)
		case opens:
			if t.Kind = Brackets; t.Text == "(" {
				t.Kind = Group
			}
			open, st.Tokens = append(open, len(st.Tokens)), append(st.Tokens, t)
		case closes && len(open) == 0:
			st.Err = t.Errorf("this %s was never opened", bracketName(t))
		case closes && t.Text != closers[st.Tokens[open[len(open)-1]].Text]:
			st.Err = neverClosed(st.Tokens[open[len(open)-1]])
		case closes:
			i := open[len(open)-1]
			st.Tokens[i].Inner, st.Tokens[i].End = groupAngles(slices.Clone(st.Tokens[i+1:])), t.End
			open, st.Tokens = open[:len(open)-1], st.Tokens[:i+1]
		default:
			st.Tokens = append(st.Tokens, t)
		}
		count++
	}
}
