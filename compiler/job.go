package compiler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rddc/rddc/codegen"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/job"
	"github.com/rddc/rddc/runtime/job/handover"
	"github.com/rddc/rddc/templates"
)

// JobFile is the generated file among those of Job.
const JobFile = codegen.JobFile

// Suit gives the job all that it needs to be run with the flags, and no more.
func (u *Unit) Suit(flags *job.Flags) {
	u.Services, u.Counts = flags.Services(), flags.Report != "" || flags.UI != ""
	u.S3 = slices.ContainsFunc(flags.Args(), func(arg string) bool { return strings.Contains(strings.ToLower(arg), "=s3://") })
}

// Job returns the files of a main package that runs the queries, by name.
func (u *Unit) Job() (map[string][]byte, error) {
	files, handed, err := u.generate(codegen.Script{})
	if err == nil {
		describeIn(files, handed.Plans)
	}
	return files, err
}

// ReusableJob is Job for a program that is handed the script's constants as it starts. So its
// files are the same for all scripts whose loops have the same shape.
//
// Unless rddc is empty, it links neither the readers nor the queries that fill cached
// tables. If it finds one stale, it has that command build and run a loader.
func (u *Unit) ReusableJob(rddc string) (map[string][]byte, *handover.Job, error) {
	var opened, read []*ir.Table
	for _, program := range u.Programs {
		if opened = append(opened, program.Tables()...); program.Query.Write != nil {
			read = append(read, program.Query.Write.Into)
		}
	}
	read = append(read, slices.DeleteFunc(slices.Clone(opened), func(t *ir.Table) bool { return t.Cached })...)
	apart := func(t *ir.Table) bool { return rddc != "" && !slices.Contains(read, t) }
	files, handed, err := u.generate(codegen.Script{Reusable: true, Apart: apart})
	if err != nil {
		return nil, nil, err
	}
	handed.Rddc, handed.Loaders = rddc, map[int]*handover.Loader{}
	for i, t := range u.Tables {
		if t.Cached && apart(t) && (!t.Lazy || slices.Contains(opened, t)) {
			loader := &Unit{Tables: ir.Beneath(u.Tables, t), S3: u.S3}
			files, loads, err := loader.ReusableJob("")
			if err != nil {
				return nil, nil, err
			}
			handed.Loaders[i] = &handover.Loader{Files: files, Literals: loads.Literals, Table: slices.Index(loader.Tables, t)}
		}
	}
	return files, handed, nil
}

// Idle reports whether a job would have nothing to do: no query, and no table to cache or free.
func (u *Unit) Idle() bool {
	return len(u.Programs)+len(u.Uncached) == 0 && !slices.ContainsFunc(u.Tables, func(t *ir.Table) bool { return t.Cached && !t.Lazy })
}

func (u *Unit) generate(script codegen.Script) (files map[string][]byte, handed *handover.Job, err error) {
	script.Tables, script.Uncached, script.Programs, script.Counts = u.Tables, u.Uncached, u.Programs, u.Counts
	files, handed = serviceFiles(u.Services), new(handover.Job)
	files["main.go"] = templates.JobMain
	if u.S3 || codegen.NamesS3(u.Tables, u.Programs) {
		files["s3.go"] = linking(codegen.S3Package)
	}
	return files, handed, guard("generating Go", func() error {
		generated, err := script.Generate()
		if err != nil {
			return err
		}
		if files[JobFile] = generated.Source; script.Reusable {
			files["main.go"], handed.Literals = templates.ReusableMain, handover.Pack(generated.Literals)
		}
		handed.Plans, err = u.plans(generated.Loops)
		return err
	})
}

func serviceFiles(services []string) map[string][]byte {
	files := map[string][]byte{}
	for _, service := range services {
		files[service+".go"] = linking(job.ServicePackage(service))
	}
	return files
}

// describeIn adds the file that gives a job its plans, if it has any.
func describeIn(files map[string][]byte, plans string) {
	if plans != "" {
		const format = "%s\n\npackage main\n\nimport rddcWatch %q\n\nfunc init() { rddcWatch.Describe(%q) }\n"
		files["plans.go"] = fmt.Appendf(nil, format, codegen.Header, codegen.WatchPackage, plans)
	}
}

// linking returns a file of package main that imports a package for its effects.
func linking(path string) []byte {
	return fmt.Appendf(nil, "%s\n\npackage main\n\nimport _ %q\n", codegen.Header, path)
}
