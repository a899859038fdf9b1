package replica

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/raft"
	"go.etcd.io/bbolt"
)

// A recollection is all that Raft would learn from a folder.
type recollection struct {
	Stable    stable
	Entries   []raft.Log
	Snapshots []raft.SnapshotMeta
}

// recall checks a folder as a start does, but leaves it as it is.
func recall(t *testing.T, dir string) (r recollection, err error) {
	snapshots, err := openSnapshots(dir, hclog.NewNullLogger())
	check(t, err)
	path := filepath.Join(dir, "draft")
	store, err := openBolt(path, bbolt.Options{NoSync: true, NoGrowSync: true})
	check(t, err)
	defer os.Remove(path)
	defer store.Close()
	draft := &checkedLog{BoltStore: store}
	if err := copyLog(draft, dir, snapshots); err != nil {
		return r, err
	}
	r.Stable = draft.stable
	saved, err := snapshots.List()
	check(t, err)
	for _, meta := range saved {
		meta.Peers = nil // Raft no longer reads it
		r.Snapshots = append(r.Snapshots, *meta)
	}
	// What the snapshot covers is kept only for replicas that lag.
	var entry raft.Log
	for index := saved[0].Index + 1; draft.GetLog(index, &entry) == nil; index++ {
		r.Entries = append(r.Entries, raft.Log{Index: entry.Index, Term: entry.Term, Type: entry.Type, Data: entry.Data})
	}
	return r, nil
}

// A victim is a folder with a snapshot, and with enough entries after it to need a branch page.
type victim struct {
	t      *testing.T
	dir    string
	intact recollection
}

func newVictim(t *testing.T) victim {
	v := victim{t: t, dir: t.TempDir()}
	r, ctx := lead(t, v.dir)
	check(t, r.Commit(ctx, submit("in-snapshot")))
	check(t, r.raft.Snapshot().Error())
	for i := range 10 {
		check(t, r.Commit(ctx, submit(fmt.Sprint("job-", i))))
	}
	check(t, r.Close())
	var err error
	v.intact, err = recall(t, v.dir)
	check(t, err)
	return v
}

func (v victim) read(pattern string) (path string, contents []byte) {
	paths, err := filepath.Glob(filepath.Join(v.dir, pattern))
	check(v.t, err)
	contents, err = os.ReadFile(paths[0])
	check(v.t, err)
	return paths[0], contents
}

// refuses reports whether the folder is refused while a file is damaged. If not, it must hold what it held.
func (v victim) refuses(pattern, what string, damage func([]byte) []byte) bool {
	v.t.Helper()
	path, whole := v.read(pattern)
	check(v.t, os.WriteFile(path, damage(bytes.Clone(whole)), 0o600))
	got, err := recall(v.t, v.dir)
	check(v.t, os.WriteFile(path, whole, 0o600))
	if !errors.Is(err, ErrDamaged) && !reflect.DeepEqual(got, v.intact) {
		v.t.Errorf("%s, %s: it holds something else, or has the error %v", pattern, what, err)
	}
	return err != nil
}

func (v victim) refusesFlip(pattern string, at, bit int) bool {
	v.t.Helper()
	return v.refuses(pattern, fmt.Sprintf("bit %d of byte %d", bit, at), func(contents []byte) []byte {
		contents[at] ^= 1 << bit
		return contents
	})
}

func TestAFlippedBitChangesNothingOrIsRefused(t *testing.T) {
	v := newVictim(t)
	for _, pattern := range []string{logFile, endFile, "snapshots/*/meta.json", "snapshots/*/state.bin"} {
		_, whole := v.read(pattern)
		refused := 0
		for at, b := range whole {
			// The starts of pages say what the rest is, so they get more flips.
			if at%os.Getpagesize() < 64 && pattern == logFile || b != 0 && at%(1+len(whole)/400) == 0 {
				if v.refusesFlip(pattern, at, at%3) {
					refused++
				}
			}
		}
		if (refused == 0) != (pattern == endFile) {
			t.Errorf("%d flips in %s were refused", refused, pattern)
		}
	}
}

func TestALogThatIsCutShortIsRefused(t *testing.T) {
	v := newVictim(t)
	_, whole := v.read(logFile)
	used := len(bytes.TrimRight(whole, "\x00"))
	for size := 0; size < len(whole); size += os.Getpagesize() / 2 {
		refused := v.refuses(logFile, fmt.Sprint(size, " bytes"), func(contents []byte) []byte { return contents[:size] })
		if !refused && size < used {
			t.Errorf("%d of %d bytes were taken for the log", size, used)
		}
	}
}

func TestALogThatFallsBackOneTransactionIsRefused(t *testing.T) {
	v := newVictim(t)
	const inMeta = 40 // within the checksummed part of either of the first two pages
	if v.refusesFlip(logFile, inMeta, 0) == v.refusesFlip(logFile, os.Getpagesize()+inMeta, 0) {
		t.Error("want a refusal for the later of the two pages alone")
	}
}

func TestAPageThatIsItsOwnChildIsRefused(t *testing.T) {
	v := newVictim(t)
	refused := v.refuses(logFile, "a cycle", func(contents []byte) []byte {
		for at := 0; at < len(contents); at += os.Getpagesize() {
			if page := contents[at:]; binary.NativeEndian.Uint16(page[8:]) == branchPage {
				copy(page[24:32], page[:8])
			}
		}
		return contents
	})
	if !refused {
		t.Error("it was taken")
	}
}

func TestDamageWhileRunningIsAFailureNotAPanic(t *testing.T) {
	r, ctx := lead(t, t.TempDir())
	defer r.Close()
	check(t, r.Commit(ctx, submit("j")))
	store := r.disk.stores.(*checkedLog).BoltStore
	var entry raft.Log
	check(t, store.GetLog(r.raft.LastIndex(), &entry))
	entry.Data[0] ^= 1
	check(t, store.StoreLog(&entry))
	go func() { _ = r.disk.GetLog(entry.Index, new(raft.Log)) }()
	<-ctx.Done()
	if cause := context.Cause(ctx); !errors.Is(cause, ErrDamaged) {
		t.Errorf("it failed with %v", cause)
	}
}

func TestEntriesThatRaftDeletesAreNotMissed(t *testing.T) {
	r, ctx := lead(t, t.TempDir())
	check(t, r.Commit(ctx, submit("overruled")))
	last := r.raft.LastIndex()
	check(t, errors.Join(r.raft.Shutdown().Error(), r.disk.DeleteRange(last, last), r.Close()))
	r, _ = lead(t, r.config.Dir)
	check(t, r.Close())
}

func TestOnlyEntriesThatASnapshotCoversMayBeMissing(t *testing.T) {
	v := newVictim(t)
	covered := v.intact.Snapshots[0].Index
	for _, index := range []uint64{covered - 1, covered + 2} {
		store, err := openBolt(filepath.Join(v.dir, logFile), bbolt.Options{})
		check(t, err)
		check(t, errors.Join(store.DeleteRange(index, index), store.Close()))
		got, err := recall(t, v.dir)
		if index > covered && !errors.Is(err, ErrDamaged) || index <= covered && !reflect.DeepEqual(got, v.intact) {
			t.Errorf("without entry %d, and with a snapshot of %d, the error is %v", index, covered, err)
		}
	}
}
