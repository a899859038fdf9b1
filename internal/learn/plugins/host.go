// Package plugins runs the programs that an operator installs to add learners and annotators.
package plugins

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tandem-fs/tandem/internal/learn/plugins/process"
)

// prefix begins the file name of every plugin, so that a folder may hold other programs too.
const prefix = "tandem-plugin-"

// A Host holds the plugins of one folder. A nil Host has none.
type Host struct {
	pools   map[string]*process.Pool
	scratch *scratch
	files   *files
	checked sync.Map // of the plugins and parameters that have passed their check
	models  atomic.Uint64
}

// Open starts the plugins in dir. The empty string gives none.
func Open(dir string) (*Host, error) {
	paths, err := find(dir)
	if err != nil {
		return nil, err
	}
	return start(paths)
}

func start(paths map[string]string) (_ *Host, err error) {
	h := &Host{pools: map[string]*process.Pool{}}
	if len(paths) == 0 {
		return h, nil
	}
	h.scratch, err = newScratch()
	if err != nil {
		return nil, fmt.Errorf("plugins need a temporary folder: set TMPDIR to one that can be written: %w", err)
	}
	h.files = newFiles(h.scratch.dir, fileBudget)
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		pool, err := process.Open(name, paths[name], h.scratch.dir)
		if err != nil {
			_ = h.Close()
			return nil, err
		}
		h.pools[name] = pool
	}
	return h, nil
}

// find returns the path of each plugin by its name.
func find(dir string) (map[string]string, error) {
	if dir == "" {
		return nil, nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("--plugins must name a folder of plugins: %w", err)
	}
	paths := map[string]string{}
	for _, entry := range entries {
		if name, ok := strings.CutPrefix(strings.TrimSuffix(entry.Name(), ".exe"), prefix); ok && !entry.IsDir() {
			paths[name] = filepath.Join(dir, entry.Name())
		}
	}
	if len(paths) == 0 && len(entries) > 0 {
		return nil, fmt.Errorf("%s holds no plugin: a plugin is a program named %sNAME", dir, prefix)
	}
	return paths, nil
}

// Fingerprints maps each plugin's name to a digest of whatever can change its results.
func (h *Host) Fingerprints() map[string]string {
	if h == nil {
		return nil
	}
	fingerprints := map[string]string{}
	for name, pool := range h.pools {
		fingerprints[name] = pool.Fingerprint()
	}
	return fingerprints
}

// Close stops every plugin and deletes their files.
func (h *Host) Close() error {
	if h == nil || h.scratch == nil {
		return nil
	}
	for _, pool := range h.pools {
		pool.Close()
	}
	return h.scratch.remove()
}

func (h *Host) pool(name string) (*process.Pool, error) {
	if h != nil && h.pools[name] != nil {
		return h.pools[name], nil
	}
	advice := fmt.Sprintf("pass --plugins with a folder that holds the program %q", prefix+name)
	if found := slices.Sorted(maps.Keys(h.Fingerprints())); len(found) > 0 {
		advice += "; this one has " + strings.Join(found, ", ")
	}
	return nil, fmt.Errorf("there is no plugin %q: %s", name, advice)
}
