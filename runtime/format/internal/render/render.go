// Package render does for the text formats' writers all that does not depend on their
// syntax: it gathers their lines into segments, and compresses those.
package render

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
)

const (
	segmentBytes  = 1 << 20
	typicalFactor = 4 // by which text compresses
)

// Lines appends the text of a batch.
type Lines func(text []byte, batch *column.Batch) ([]byte, error)

// A Syntax is how rows are written.
type Syntax struct {
	Extension string
	Header    []byte
	// NewLines is called for each encoder, so that its result may keep memory.
	NewLines func() Lines
}

// A compressor makes a whole gzip member or zstd frame of each segment. Readers take any
// number of those, one after another, for one stream.
type compressor interface {
	io.WriteCloser
	Reset(io.Writer)
}

type encoding struct {
	Syntax
	newCompressor func() compressor // nil for none
}

// Encoding returns that of a syntax. The options must be only those that all text formats
// take. Others lists the format's own, for the message.
func Encoding(s Syntax, options table.Options, others string) (table.Encoding, error) {
	for _, option := range slices.Sorted(maps.Keys(options)) {
		if option != "compression" {
			return nil, fmt.Errorf("%q is not an option for writing; this format has %scompression", option, others)
		}
	}
	e := &encoding{Syntax: s}
	extension, err := textfile.CompressionNamed(options["compression"])
	switch e.Syntax.Extension += extension; extension {
	case ".gz":
		e.newCompressor = func() compressor { return gzip.NewWriter(nil) }
	case ".zst":
		e.newCompressor = func() compressor {
			w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(segmentBytes), zstd.WithZeroFrames(true)) // the options are valid
			return w
		}
	default:
		return e, err
	}
	e.Syntax.Header, err = compress(e.newCompressor(), nil, s.Header)
	return e, err
}

func compress(c compressor, data, text []byte) ([]byte, error) {
	out := bytes.NewBuffer(data)
	c.Reset(out)
	if _, err := c.Write(text); err != nil {
		return nil, err
	}
	err := c.Close()
	return out.Bytes(), err
}

func (e *encoding) Extension() string                    { return e.Syntax.Extension }
func (e *encoding) Header() []byte                       { return e.Syntax.Header }
func (*encoding) Footer([]table.Segment) ([]byte, error) { return nil, nil }

func (e *encoding) NewEncoder() table.Encoder {
	made := &encoder{lines: e.NewLines()}
	if e.newCompressor != nil {
		made.compressor = e.newCompressor()
	}
	return made
}

type encoder struct {
	lines      Lines
	compressor compressor
	text       []byte
	rows       int
}

func (e *encoder) Write(batch *column.Batch) (err error) {
	before := len(e.text)
	if e.text, err = e.lines(e.text, batch); len(e.text) < segmentBytes {
		e.text = mem.Grow(e.text, 2*(len(e.text)-before)) // or append would grow it in many small steps
	}
	e.rows += batch.Rows
	return err
}

func (e *encoder) Size() int {
	if e.compressor != nil {
		return len(e.text) / typicalFactor
	}
	return len(e.text)
}

func (e *encoder) Full(memory int) bool { return len(e.text) >= min(memory, segmentBytes) }

func (e *encoder) Flush(data []byte) (segment table.Segment, err error) {
	segment.Rows = e.rows
	switch {
	case e.compressor != nil:
		segment.Data, err = compress(e.compressor, data, e.text)
	case len(data) == 0 && e.Full(segmentBytes):
		segment.Data, e.text = e.text, mem.Grow(data, len(e.text))
	default:
		segment.Data = append(data, e.text...)
	}
	e.text, e.rows = e.text[:0], 0
	return segment, err
}
