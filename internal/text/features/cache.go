package features

import (
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/sys/durable"
	"github.com/tandem-fs/tandem/plan"
)

// A cache is a folder of values named by the digest of what they were made from, or "" for none.
// It only saves time, so a file that cannot be read or written is passed over.
type cache string

// unusedFor is how long a value is kept after its last use.
const unusedFor = 14 * 24 * time.Hour

// cacheFile matches the values and their drafts, and nothing that a user would keep beside them.
var cacheFile = regexp.MustCompile(`^[0-9a-f]{64}\.features[0-9]*$`)

// buildID tells one build from another, whose features or types may differ.
var buildID = sync.OnceValue(func() []int64 {
	path, _ := os.Executable()
	if info, err := os.Stat(path); err == nil {
		return []int64{info.Size(), info.ModTime().UnixNano()}
	}
	return []int64{time.Now().UnixNano()}
})

func (c cache) key(parts ...any) string {
	if c == "" {
		return ""
	}
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode([]any{buildID(), parts}) // plain data, into a hash
	return hex.EncodeToString(sum.Sum(nil)) + ".features"
}

func (c cache) load(key string, value any) bool {
	if c == "" {
		return false
	}
	path := filepath.Join(string(c), key)
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return gob.NewDecoder(s2.NewReader(file)).Decode(value) == nil // s2 checks each block's sum
}

func (c cache) save(key string, value any) {
	if c == "" || os.MkdirAll(string(c), 0o700) != nil {
		return
	}
	// The draft's name is one that removeUnused matches. A cache that cannot be written only costs time.
	path := filepath.Join(string(c), key)
	options := durable.Options{Draft: fmt.Sprint(path, rand.Uint32()), Unsynced: true, Private: true}
	_ = durable.Write(path, options, func(file io.Writer) error {
		w := s2.NewWriter(file, s2.WriterConcurrency(1))
		return errors.Join(gob.NewEncoder(w).Encode(value), w.Close())
	})
}

// removeUnused deletes the values that have not been used for unusedFor.
func (c cache) removeUnused() {
	files, _ := os.ReadDir(string(c))
	for _, file := range files {
		info, err := file.Info()
		if err == nil && cacheFile.MatchString(file.Name()) && time.Since(info.ModTime()) > unusedFor {
			_ = os.Remove(filepath.Join(string(c), file.Name()))
		}
	}
}

// outputKey digests everything that an entry's output depends on.
func (e *extractor) outputKey(f plan.Feature, digests Digests) (string, error) {
	if e.Cache == "" {
		return "", nil
	}
	annotations, err := digestFile(f.Annotations)
	if err != nil {
		return "", err
	}
	annotator, err := e.annotator(f)
	if err != nil {
		return "", err
	}
	if annotator != nil {
		annotations = annotator.Version()
	}
	var columns []*table.Column
	for _, name := range slices.Sorted(maps.Keys(Sources(f))) {
		columns = append(columns, e.table.Column(name))
	}
	if e.ids != nil {
		columns = append(columns, e.ids)
	}
	sum := sha256.New()
	for _, c := range columns {
		c.Hash(sum)
	}
	return cache(e.Cache).key(f, digests, annotations, sum.Sum(nil)), nil
}
