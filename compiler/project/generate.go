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
	"github.com/rddc/rddc/compiler/dsl"
	"github.com/rddc/rddc/runtime/exec"
)

// generatedFile is the one file that rddc writes in a package.
const generatedFile = codegen.PackageFile

// Generate brings the package's generated file up to date with its source. With check,
// it writes nothing, and fails if it would have.
func (p Package) Generate(ctx context.Context, check bool) error {
	compiled, err := p.Compile(ctx)
	if err != nil {
		return err
	}
	wanted, path := compiled.Source, filepath.Join(p.Dir, generatedFile)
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

// Compile compiles the package's SQL and jobs, and writes nothing.
func (p Package) Compile(ctx context.Context) (*compiler.Package, error) {
	source, err := p.parse(ctx, nil, nil, nil)
	if err != nil {
		return nil, err
	}
	return p.compile(source)
}

func (p Package) compile(source *dsl.Package) (*compiler.Package, error) {
	recorded, err := p.recorded()
	if err != nil {
		return nil, err
	}
	files, err := p.script()
	if err != nil {
		return nil, err
	}
	compiled, err := compiler.CompilePackage(p.Name, source, files, recorded)
	return compiled, p.locate(err)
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
	source, err := p.parse(ctx, nil, nil, nil)
	if err != nil {
		return err
	}
	live := catalog.NewLive(ctx, engine)
	unit, err := compiler.Compile(files, compiler.WithGoFuncs{Catalog: live, Package: source}, "")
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
