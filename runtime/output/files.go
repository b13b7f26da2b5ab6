package output

import (
	"io"

	"github.com/rddc/rddc/runtime/internal/publish"
	"github.com/rddc/rddc/runtime/table"
)

// files lays segments out in files.
type files struct {
	out      *publish.Output `travel:"-"`
	encoding table.Encoding  `travel:"-"`
	single   bool
	limit    int64

	progress `travel:"-"`
}

// progress is what only the driver knows.
type progress struct {
	written map[string]bool // the folders that have a file
	rows    int

	// Of the open file.
	file     io.WriteCloser
	folder   string
	size     int64
	segments []table.Segment
}

func (f *files) add(folder string, segment table.Segment) error {
	if f.file == nil || folder != f.folder || !f.single && f.size+int64(len(segment.Data)) > f.limit {
		if err := f.begin(folder); err != nil {
			return err
		}
	}
	data := segment.Data
	segment.Data, segment.Offset = nil, f.size
	f.segments, f.rows = append(f.segments, segment), f.rows+segment.Rows
	return f.write(data)
}

func (f *files) begin(folder string) (err error) {
	if err := f.end(); err != nil {
		return err
	}
	if f.file, err = f.out.Create(folder, f.encoding.Extension()); err != nil {
		return err
	}
	f.folder, f.size, f.segments, f.written[folder] = folder, 0, nil, true
	return f.write(f.encoding.Header())
}

func (f *files) write(data []byte) (err error) {
	if f.size += int64(len(data)); len(data) > 0 {
		_, err = f.file.Write(data)
	}
	return err
}

// end completes the open file, if there is one.
func (f *files) end() error {
	if f.file == nil {
		return nil
	}
	footer, err := f.encoding.Footer(f.segments)
	if err == nil {
		err = f.write(footer)
	}
	if err == nil {
		err = f.file.Close()
	}
	f.file = nil
	return err
}
