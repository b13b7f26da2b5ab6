package remote

import (
	"context"
	"fmt"
	"reflect"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/cluster/closure"
	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/cluster/internal/ship"
)

// A task's functions may read the variables of their packages, such as flags. So those are
// sent with each stage, and a worker takes them on while it runs that stage's tasks.

const globalsPrefix = "globals"

// globals are the values of some of closure.Globals, by their numbers.
type globals map[int]any

// writtenGlobals are the encodings that the driver has stored, by their objects' names.
type writtenGlobals struct {
	mu      sync.Mutex
	refused map[int]bool
	byName  map[string]writtenVersion
}

type writtenVersion struct {
	encoded []byte
	object  *scratch.Object
}

// writeGlobals returns the object that has their present values, or nil if there are none.
// One that cannot be sent, such as a connection, keeps the worker's own value. So do errors
// and functions, which mean something only as they are.
func (d *Driver) writeGlobals() (*scratch.Object, error) {
	w := &d.globals
	w.mu.Lock()
	defer w.mu.Unlock()
	values := globals{}
	for i, pointer := range closure.Globals {
		v := reflect.ValueOf(pointer).Elem()
		if _, isError := v.Interface().(error); !w.refused[i] && !isError {
			values[i] = v.Interface()
		}
	}
	encoded, err := new(ship.Encoder).Append(nil, values)
	if err != nil {
		for i, v := range values {
			if _, err := new(ship.Encoder).Append(nil, v); err != nil {
				w.refused[i] = true
				delete(values, i)
			}
		}
		encoded, err = new(ship.Encoder).Append(nil, values)
	}
	if err != nil || len(values) == 0 {
		return nil, err
	}
	name := fmt.Sprintf("%s-%x", globalsPrefix, xxh3.Hash128(encoded).Bytes())
	if _, written := w.byName[name]; !written {
		c, err := d.Store.Write(name, encoded)
		if err != nil {
			return nil, err
		}
		w.byName[name] = writtenVersion{encoded, d.Store.Object(c)}
	}
	return w.byName[name].object, nil
}

func (d *Driver) rewriteGlobals(name string) (scratch.Copy, error) {
	d.globals.mu.Lock()
	defer d.globals.mu.Unlock()
	return d.Store.Write(name, d.globals.byName[name].encoded)
}

// A gate lets tasks run together only if they want the same globals.
type gate struct {
	door    sync.Mutex // held by the first who waits, so that none passes it
	inside  sync.RWMutex
	present string
}

// enter returns once the variables have the values in the object.
func (g *gate) enter(ctx context.Context, store *scratch.Store, wanted scratch.Copy) (leave func(), err error) {
	g.door.Lock()
	defer g.door.Unlock()
	if wanted.Name != g.present && wanted.Name != "" {
		encoded, err := store.Object(wanted).Value(ctx)
		if err != nil {
			return nil, err
		}
		values, _, err := ship.Decode(ctx, encoded.([]byte))
		if err != nil {
			return nil, err
		}
		g.inside.Lock()
		for i, value := range values.(globals) {
			if variable := reflect.ValueOf(closure.Globals[i]).Elem(); value == nil {
				variable.SetZero()
			} else {
				variable.Set(reflect.ValueOf(value))
			}
		}
		g.present = wanted.Name
		g.inside.Unlock()
	}
	g.inside.RLock()
	return g.inside.RUnlock, nil
}
