package project

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rddc/rddc/codegen"
	"github.com/rddc/rddc/compiler"
	"github.com/rddc/rddc/compiler/catalog"
	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/runtime/exec"
)

// GeneratedFile is the one file that rddc writes in a package.
const GeneratedFile = "rddc_gen.go"

// Generate brings the package's generated file up to date with its SQL. With check,
// it writes nothing, and fails if it would have.
func (p Package) Generate(check bool) error {
	wanted, err := p.generated()
	if err != nil {
		return p.locate(err)
	}
	path := filepath.Join(p.Dir, GeneratedFile)
	current, err := os.ReadFile(path)
	switch current = bytes.ReplaceAll(current, []byte("\r\n"), []byte("\n")); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case bytes.Equal(current, wanted):
		return nil
	case len(current) > 0 && !bytes.Contains(current, []byte(codegen.Header)):
		return fmt.Errorf("%s was not written by rddc; move it out of the way", path)
	case check:
		return fmt.Errorf("%s is out of date; run go generate", path)
	case wanted == nil:
		return os.Remove(path)
	}
	return os.WriteFile(path, wanted, 0o666)
}

// generated returns what the generated file should hold, or nil if there should be none.
func (p Package) generated() ([]byte, error) {
	files, err := p.script()
	if err != nil || len(files) == 0 {
		return nil, err
	}
	recorded, err := p.recorded()
	if err != nil {
		return nil, err
	}
	unit, err := compiler.Compile(files, recorded, "")
	if err != nil {
		return nil, err
	}
	taken, err := p.declared()
	if err != nil {
		return nil, err
	}
	return unit.Package(p.Name, taken)
}

func (p Package) recorded() (*catalog.Recorded, error) {
	path := filepath.Join(p.Dir, catalog.FileName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return new(catalog.Recorded), nil
	} else if err != nil {
		return nil, err
	}
	recorded, err := catalog.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; run rddc analyze", path, err)
	}
	return recorded, nil
}

// Analyze writes what Generate may know of the package's tables: the columns of those
// that declare none, and statistics.
func (p Package) Analyze(ctx context.Context, engine *exec.Engine) error {
	files, err := p.script()
	if err != nil || len(files) == 0 {
		return err
	}
	live := catalog.NewLive(ctx, engine)
	unit, err := compiler.Compile(files, live, "")
	if err != nil {
		return p.locate(err)
	}
	text, err := live.Record(unit.Tables)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(p.Dir, catalog.FileName), text, 0o666)
}

// locate makes diagnostics name their files as seen from the working directory.
func (p Package) locate(err error) error {
	var problems diag.List
	if errors.As(err, &problems) {
		for _, problem := range problems {
			problem.File = filepath.Join(p.Dir, problem.File)
		}
	}
	return err
}
