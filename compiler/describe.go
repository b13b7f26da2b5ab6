package compiler

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/opt"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/job"
	"github.com/rddc/rddc/runtime/watch"
)

// plans returns the argument of watch.Describe, or nothing if the job has no use for one.
// Loops has the Go of each stage of each program.
func (u *Unit) plans(loops [][]string) (string, error) {
	plans, wanted := make([]watch.Plan, len(u.Programs)), false
	for i, program := range u.Programs {
		if reports(u.Services) || program.Query.Analyze {
			plans[i], wanted = describe(program, loops[i], u.Counts || program.Query.Analyze), true
		}
	}
	if !wanted {
		return "", nil
	}
	text, err := json.Marshal(plans)
	return string(text), err
}

func reports(services []string) bool {
	return slices.Contains(services, job.Report) || slices.Contains(services, job.UI)
}

// describe makes estimates only for rows that are counted, since they may need a sample.
func describe(program *ir.Program, loops []string, counted bool) watch.Plan {
	plan, estimate := watch.Plan{SQL: program.Query.Text}, func(ir.Plan) float64 { return 0 }
	if counted {
		estimate = opt.Estimates(program.Query)
	}
	for i, text := range ir.FormatStages(program) {
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		loop := watch.Loop{Name: program.Stages[i].Name(), Heading: lines[0], Go: loops[i]}
		for _, line := range lines[1:] {
			loop.Steps = append(loop.Steps, watch.Step{Text: line})
		}
		if counted {
			placeCounters(loop.Steps, program.Stages[i], estimate)
		}
		plan.Loops = append(plan.Loops, loop)
	}
	return plan
}

// placeCounters takes a stage's lines: its source and sieves, one for each step, and its sink.
func placeCounters(lines []watch.Step, stage *ir.Stage, estimate func(ir.Plan) float64) {
	if stage.Sink != nil {
		lines = lines[:len(lines)-1]
	}
	var ahead []*ir.Exchange // the joins whose keys have sieved the rows, and that are yet to come
	if source, ok := stage.Source.(*ir.TableSource); ok {
		for _, sieve := range source.Sieves {
			if keys, ok := sieve.(*ir.KeySieve); ok {
				ahead = append(ahead, keys.Table)
			}
		}
		switch {
		case len(source.Sieves) == 0:
		case source.Buckets != nil && source.Buckets.Ranges:
			lines[0].Count = watch.Blocks
		default:
			lines[0].Count, lines[0].Estimate = watch.Scanned, estimate(source.Scan)
		}
	}
	lines = lines[len(lines)-len(stage.Steps)-1:]
	var counted *watch.Step
	for i := range lines {
		var step ir.Step
		if i > 0 {
			step = stage.Steps[i-1]
		}
		if probe, ok := step.(*ir.Probe); ok {
			ahead = slices.DeleteFunc(ahead, func(x *ir.Exchange) bool { return x == probe.Table })
		}
		if _, keepsAll := step.(*ir.Compute); !keepsAll {
			counted = &lines[i]
			counted.Count, counted.AtMost = watch.Passed(i), len(ahead) > 0
		}
		if operator := stage.Gives[i]; operator != nil {
			counted.Estimate = estimate(operator)
		}
	}
}

// Linking returns the further files, by name, that give a main package some services.
func (p *Package) Linking(services []string) (map[string][]byte, error) {
	if p.Source == nil {
		return nil, nil
	}
	files := serviceFiles(services)
	if !reports(services) {
		return files, nil
	}
	plan, err := documented(p.Source)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal([]watch.Plan{plan})
	describeIn(files, string(text))
	return files, err
}

// documented returns the kernels and stages of a generated file. The plan of each is the
// block of code in its doc comment.
func documented(source []byte) (plan watch.Plan, _ error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return plan, err
	}
	offset := positions.File(file.Pos()).Offset
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && !f.Name.IsExported() {
			heading, steps, hasPlan := strings.Cut(f.Doc.Text(), "\n\n\t")
			loop := watch.Loop{Heading: heading, Go: string(source[offset(f.Pos()):offset(f.End())])}
			for line := range strings.Lines(steps) {
				loop.Steps = append(loop.Steps, watch.Step{Text: strings.Trim(line, "\t\n")})
			}
			if hasPlan {
				plan.Loops = append(plan.Loops, loop)
			}
		}
	}
	return plan, nil
}

// explained returns the program that prints the plan of another.
func explained(program *ir.Program) (*ir.Program, error) {
	var rows [][]*string
	for line := range strings.Lines(strings.Join(slices.Insert(ir.FormatStages(program), 0, ir.FormatPlan(program.Query.Plan)), "\n")) {
		rows = append(rows, []*string{new(strings.TrimSuffix(line, "\n"))})
	}
	program.Query.List([]string{job.PlanColumn}, rows)
	return plan(program.Query)
}
