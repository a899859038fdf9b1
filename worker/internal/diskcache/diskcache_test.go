package diskcache

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/data/blob"
)

// An origin holds objects of ten equal letters, and notes which are read.
type origin struct {
	blob.Memory
	fetched string
}

func (o *origin) Get(ctx context.Context, ref blob.Ref) ([]byte, error) {
	data, err := o.Memory.Get(ctx, ref)
	o.fetched += string(data[:1])
	return data, err
}

// readThrough reads one object for each letter, and returns the letters that the cache lacked.
func readThrough(t *testing.T, disk *Cache, folder, letters string) string {
	t.Helper()
	o := new(origin)
	for _, letter := range letters {
		want := strings.Repeat(string(letter), 10)
		ref, _ := o.Put(t.Context(), folder, []byte(want))
		if got, err := disk.Before(o).Get(t.Context(), ref); err != nil || string(got) != want {
			t.Fatalf("Get = %q, %v, want %q", got, err, want)
		}
	}
	return o.fetched
}

func openDisk(t *testing.T, dir string, budget int64) *Cache {
	t.Helper()
	disk, err := Open(dir, budget)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { disk.Close() })
	return disk
}

func cacheFile(dir, letter string) string {
	ref := blob.NewRef(blob.Data, []byte(strings.Repeat(letter, 10)))
	return filepath.Join(dir, "tandem-cache-1", path.Base(ref.Key))
}

func TestTheCacheForgetsTheLeastRecentlyUsed(t *testing.T) {
	dir := t.TempDir()
	disk := openDisk(t, dir, 35)
	if got := readThrough(t, disk, blob.Data, "abcadab"); got != "abcdb" || disk.Used() != 30 || disk.Hits.Load() != 2 {
		t.Errorf("fetched %q, with %d bytes used and %d hits", got, disk.Used(), disk.Hits.Load())
	}
	if _, err := os.Stat(cacheFile(dir, "c")); err == nil {
		t.Error("an evicted file is still there")
	}
	if got := readThrough(t, disk, blob.Margins, "xx"); got != "xx" {
		t.Errorf("of scratch margins, fetched only %q", got)
	}
	if got := readThrough(t, openDisk(t, t.TempDir(), 9), blob.Data, "aa"); got != "aa" {
		t.Errorf("of objects over the budget, fetched only %q", got)
	}
}

func TestTheCacheRefetchesDamagedEntries(t *testing.T) {
	dir := t.TempDir()
	disk := openDisk(t, dir, 100)
	readThrough(t, disk, blob.Data, "abcd")
	for _, err := range []error{
		os.WriteFile(cacheFile(dir, "a"), []byte("aaaaAaaaaa"), 0o600), os.Truncate(cacheFile(dir, "b"), 3),
		os.Remove(cacheFile(dir, "c")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if got := readThrough(t, disk, blob.Data, "abcdabcd"); got != "abc" || disk.Damaged.Load() != 2 || disk.Used() != 40 {
		t.Errorf("fetched %q, with %d damaged and %d bytes used", got, disk.Damaged.Load(), disk.Used())
	}
}

func TestTheCacheOutlivesItsProcessAndSparesOtherFiles(t *testing.T) {
	dir := t.TempDir()
	first := openDisk(t, dir, 30)
	readThrough(t, first, blob.Data, "abc")
	if _, err := Open(dir, 30); err == nil || !strings.Contains(err.Error(), "another worker") {
		t.Errorf("a second Open = %v", err)
	}
	notes := filepath.Join(dir, "tandem-cache-1", "notes")
	for _, err := range []error{
		first.Close(), os.Chtimes(cacheFile(dir, "b"), time.Time{}, time.Now().Add(-time.Hour)),
		os.WriteFile(notes, make([]byte, 99), 0o600),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if got := readThrough(t, openDisk(t, dir, 20), blob.Data, "acb"); got != "b" {
		t.Errorf("with a smaller budget, fetched %q", got)
	}
	if _, err := os.Stat(notes); err != nil {
		t.Error(err)
	}
}
