package blob

import (
	"context"
	"fmt"
	"sync"
)

// Memory is a Store that holds its objects in memory. The zero value is empty.
type Memory struct {
	objects sync.Map
}

// Get implements Getter.
func (m *Memory) Get(_ context.Context, ref Ref) ([]byte, error) {
	data, ok := m.objects.Load(ref)
	if !ok {
		return nil, fmt.Errorf("no object %s", ref.Key)
	}
	return data.([]byte), nil
}

// Put implements Store.
func (m *Memory) Put(_ context.Context, folder string, data []byte) (Ref, error) {
	ref := NewRef(folder, data)
	m.objects.Store(ref, data)
	return ref, nil
}

// Clear forgets every object.
func (m *Memory) Clear() { m.objects.Clear() }
