package graph

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"strconv"

	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/rdd"
)

// ReadEdges reads lines of "source target", from any location that [rdd.ReadLines] takes.
// Fields are separated by spaces or tabs. It passes over further fields, empty lines, and
// lines that begin with # or %.
func ReadEdges(c *rdd.Ctx, location string) rdd.Dataset[Edge[struct{}]] {
	return rdd.ParseLines(c, location, parseEdges)
}

func parseEdges(lines []byte, out []Edge[struct{}]) ([]Edge[struct{}], int, error) {
	s := scanner{text: lines}
	for s.err == nil {
		if out, s.at = plainEdges(lines, s.at, out); !s.nextLine() {
			break
		}
		if out = append(out, Edge[struct{}]{Source: s.id("source"), Target: s.id("target")}); s.err == nil {
			s.endLine()
		}
	}
	return out, s.at, s.err
}

// plainEdges takes lines from an offset on, while they are just two IDs of up to 8 digits.
// It returns where it stopped.
func plainEdges(lines []byte, at int, out []Edge[struct{}]) ([]Edge[struct{}], int) {
	const longest = 18
	for len(lines)-at >= longest {
		line := (*[longest]byte)(lines[at:])
		source, n := leadingDigits(line[:8])
		target, m := leadingDigits(line[n+1:])
		if n == 0 || m == 0 || !isBlank(line[n]) || line[n+1+m] != '\n' {
			break
		}
		out, at = append(out, Edge[struct{}]{Source: source, Target: target}), at+n+m+2
	}
	return out, at
}

// ReadWeightedEdges is [ReadEdges] for lines of "source target weight". A weight that is
// left out is 1.
func ReadWeightedEdges(c *rdd.Ctx, location string) rdd.Dataset[Edge[float64]] {
	return rdd.ParseLines(c, location, func(lines []byte, out []Edge[float64]) ([]Edge[float64], int, error) {
		s := scanner{text: lines}
		for s.nextLine() {
			out = append(out, Edge[float64]{s.id("source"), s.id("target"), s.weight()})
		}
		return out, s.at, s.err
	})
}

// ReadVertices is [ReadEdges] for lines that begin with an ID.
func ReadVertices(c *rdd.Ctx, location string) rdd.Dataset[rdd.Pair[int64, struct{}]] {
	type vertex = rdd.Pair[int64, struct{}]
	return rdd.ParseLines(c, location, func(lines []byte, out []vertex) ([]vertex, int, error) {
		s := scanner{text: lines}
		for s.nextLine() {
			out = append(out, vertex{Key: s.id("vertex")})
		}
		return out, s.at, s.err
	})
}

// A scanner reads the fields of lines that each end in LF. No field is read past one.
type scanner struct {
	text    []byte
	at      int
	started bool
	err     error
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

// nextLine moves to the first field of the next line that has any, unless there is an error.
func (s *scanner) nextLine() bool {
	for s.err == nil {
		if s.started {
			s.endLine()
		}
		if s.started = true; s.at == len(s.text) {
			return false
		}
		s.skipBlanks()
		if b := s.text[s.at]; b != '\n' && b != '\r' && b != '#' && b != '%' {
			return true
		}
	}
	return false
}

// endLine moves to the start of the next line.
func (s *scanner) endLine() {
	if s.started = false; s.text[s.at] == '\n' {
		s.at++
		return
	}
	rest := s.text[s.at:]
	end := bytes.IndexByte(rest, '\n')
	if cr := bytes.IndexByte(rest[:end], '\r'); cr >= 0 { // on its own it too ends a line
		end = cr
	}
	s.at += end + 1
}

func (s *scanner) skipBlanks() {
	for isBlank(s.text[s.at]) {
		s.at++
	}
}

// id reads up to 16 digits and a single separator without a branch for each byte.
func (s *scanner) id(role string) int64 {
	if rest := s.text[s.at:]; len(rest) > 16 {
		id, n := leadingDigits(rest)
		if n == 8 {
			more, m := leadingDigits(rest[8:])
			id, n = id*powersOfTen[m]+more, n+m
		}
		if b := rest[n]; n > 0 && (isBlank(b) || b == '\n') {
			s.at += n + oneIf(b != '\n')
			return id
		}
	}
	field := s.field()
	id, err := strconv.ParseInt(string(field), 10, 64)
	if len(field) == 0 {
		s.fail("the line has no %s", role)
	} else if err != nil {
		s.fail("the %s %s is not a whole number of 64 bits; fields are separated by spaces or tabs, and # begins a comment", role, textfile.Excerpt(string(field)))
	}
	return id
}

var powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// leadingDigits returns the number with which the first 8 bytes begin, and its length.
func leadingDigits(text []byte) (number int64, n int) {
	w := binary.LittleEndian.Uint64(text) ^ 0x3030303030303030
	n = bits.TrailingZeros64((w+0x7676767676767676|w)&0x8080808080808080) >> 3
	w = w << (64 - 8*uint(n)) * 2561 >> 8 & 0x00FF00FF00FF00FF * 6553601 >> 16 & 0x0000FFFF0000FFFF * 42949672960001 >> 32
	return int64(w), n
}

func (s *scanner) weight() float64 {
	field := s.field()
	if len(field) == 0 {
		return 1
	}
	weight, err := strconv.ParseFloat(string(field), 64)
	if err != nil {
		s.fail("the weight %s is not a number", textfile.Excerpt(string(field)))
	}
	return weight
}

// field returns nothing at the end of a line.
func (s *scanner) field() []byte {
	s.skipBlanks()
	start := s.at
	for b := s.text[s.at]; !isBlank(b) && b != '\n' && b != '\r'; b = s.text[s.at] {
		s.at++
	}
	return s.text[start:s.at]
}

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}
