package plugins

import (
	"container/list"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/tandem-fs/tandem/internal/learn/plugins/protocol"
)

const (
	fileBudget = 1 << 30
	diskBlock  = 4096
)

// files is the folder of Arrow files that all of a host's plugins read. It writes each file once, and
// over its budget deletes those that have gone unused the longest. Files in use are never deleted.
type files struct {
	dir    string
	budget int

	mu     sync.Mutex
	used   int
	byName map[string]*file
	unused list.List // the least recently used first
}

type file struct {
	name  string
	size  int
	users int
	place *list.Element // in unused, while there are no users
}

func newFiles(dir string, budget int) *files {
	return &files{dir: dir, budget: budget, byName: map[string]*file{}}
}

// with runs use while the given files are in the folder.
func (f *files) with(contents []protocol.File, use func() error) error {
	var held []*file
	defer func() { f.release(held) }()
	for _, content := range contents {
		stored, err := f.acquire(content)
		if err != nil {
			return fmt.Errorf("cannot write a plugin's data: make room, or set TMPDIR to another folder: %w", err)
		}
		held = append(held, stored)
	}
	return use()
}

func (f *files) acquire(content protocol.File) (*file, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	stored := f.byName[content.Name]
	if stored == nil {
		data, err := content.Encode()
		if err != nil {
			return nil, err
		}
		if err := os.WriteFile(f.path(content.Name), data, 0o600); err != nil {
			return nil, err
		}
		stored = &file{name: content.Name, size: len(data) + diskBlock}
		f.byName[content.Name] = stored
		f.used += stored.size
	} else if stored.users == 0 {
		f.unused.Remove(stored.place)
	}
	stored.users++
	return stored, nil
}

func (f *files) release(held []*file) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, stored := range held {
		stored.users--
		if stored.users == 0 {
			stored.place = f.unused.PushBack(stored)
		}
	}
	for f.used > f.budget && f.unused.Len() > 0 {
		oldest := f.unused.Remove(f.unused.Front()).(*file)
		_ = os.Remove(f.path(oldest.name)) // at worst it stays until the folder goes
		delete(f.byName, oldest.name)
		f.used -= oldest.size
	}
}

func (f *files) path(name string) string { return filepath.Join(f.dir, name) }
