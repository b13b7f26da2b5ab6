// Package syncmap is sync.Map for the fields of types that generated code can reach. The
// standard one holds a generic type, all of whose methods Go compiles again for each query.
package syncmap

import "sync"

// A Map is safe for concurrent use. The zero Map is empty.
type Map struct {
	mu     sync.RWMutex
	values map[any]any
}

// Load returns the value of a key, if it has one.
func (m *Map) Load(key any) (value any, ok bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	value, ok = m.values[key]
	return value, ok
}

// Store sets the value of a key.
func (m *Map) Store(key, value any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.store(key, value)
}

// LoadOrStore returns the value of a key, which it first sets if there is none.
func (m *Map) LoadOrStore(key, value any) (actual any, loaded bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if actual, loaded = m.values[key]; loaded {
		return actual, true
	}
	m.store(key, value)
	return value, false
}

func (m *Map) store(key, value any) {
	if m.values == nil {
		m.values = map[any]any{}
	}
	m.values[key] = value
}

// Delete removes a key.
func (m *Map) Delete(key any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.values, key)
}
