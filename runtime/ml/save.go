package ml

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/rddc/rddc/runtime/storage"
)

// FormatVersion is that of the models that this package saves.
const FormatVersion = 1

// A Model is any kind that can be saved.
type Model interface {
	LinearModel | LogisticModel | KMeansModel
	kind() string
	check() error
}

func (LinearModel) kind() string   { return "linear regression" }
func (LogisticModel) kind() string { return "logistic regression" }
func (KMeansModel) kind() string   { return "k-means" }

func (c Coefficients) check() error { return checkNames(c.Features, len(c.Weights)) }

func (m KMeansModel) check() error {
	if len(m.Centers) == 0 || slices.ContainsFunc(m.Centers, func(c []float64) bool { return len(c) != len(m.Centers[0]) }) {
		return errors.New("the model needs centres, all of one length")
	}
	return checkNames(m.Features, len(m.Centers[0]))
}

func checkNames(names []string, dimensions int) error {
	if dimensions == 0 || len(names) > 0 && len(names) != dimensions {
		return fmt.Errorf("the model has %d dimensions, and names for %d", dimensions, len(names))
	}
	return nil
}

type envelope struct {
	Format  string          `json:"format"`
	Version int             `json:"version"`
	Kind    string          `json:"kind"`
	Model   json.RawMessage `json:"model"`
}

const format = "rddc model"

// Write writes a model as JSON, from which [Read] gets the very same numbers.
func Write[M Model](w io.Writer, model M) error {
	body, err := json.Marshal(model)
	if err := errors.Join(err, model.check()); err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(envelope{format, FormatVersion, model.kind(), body})
}

// Read reads what [Write] wrote. It refuses another version or kind of model.
func Read[M Model](r io.Reader) (M, error) {
	var e envelope
	var model, none M
	switch err := json.NewDecoder(r).Decode(&e); {
	case err != nil:
		return none, fmt.Errorf("it is not a whole saved model: %w", err)
	case e.Format != format:
		return none, errors.New("it is not a saved model")
	case e.Version != FormatVersion:
		return none, fmt.Errorf("the model has format version %d, and this program reads only version %d", e.Version, FormatVersion)
	case e.Kind != model.kind():
		return none, fmt.Errorf("the model is a %q, not a %q", e.Kind, model.kind())
	}
	err := json.Unmarshal(e.Model, &model)
	if err == nil {
		err = model.check()
	}
	if err != nil {
		return none, fmt.Errorf("the model is damaged: %w", err)
	}
	return model, nil
}

// Save writes a model to a local file. An older file stays whole until the new one is.
func Save[M Model](path string, model M) error {
	if storage.Scheme(path) != "" {
		return fmt.Errorf("%s: Save takes a local path; use Write for any other place", path)
	}
	var text bytes.Buffer
	err := Write(&text, model)
	if err == nil {
		err = storage.Put(storage.Disk, path, text.Bytes())
	}
	if err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	return nil
}

// Load reads a model from a local file, as in Load[KMeansModel](path).
func Load[M Model](path string) (model M, err error) {
	file, err := os.Open(path)
	if err != nil {
		return model, err
	}
	defer func() { _ = file.Close() }() // it was only read
	if model, err = Read[M](file); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return model, err
}
