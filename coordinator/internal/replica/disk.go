package replica

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/hashicorp/raft"
	raftboltdb "github.com/hashicorp/raft-boltdb/v2"
	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/tandem-fs/tandem/internal/sys/durable"
	"github.com/tandem-fs/tandem/internal/sys/versioned"
)

type stores interface {
	raft.LogStore
	raft.StableStore
}

// A disk is Raft's log and votes. It reports a failed write instead of letting Raft panic or retry.
type disk struct {
	stores
	close func() error
	fail  func(error)
}

// folderFormat is the version of the folder: its files, their keys, and the forms of ids and addresses.
const folderFormat = 1

// The replica's id is kept beside its votes, so that the two are lost together.
var idKey, formatKey = []byte("ReplicaID"), []byte("TandemFormat")

// ErrForeign is returned for a folder that another replica has written.
var ErrForeign = errors.New("the folder is not this replica's")

func openDisk(config Config) (*disk, raft.ServerID, error) {
	fresh := raft.ServerID(aloneID)
	if config.Listener != nil {
		fresh = raft.ServerID(config.Name + "/" + rand.Text()[:10])
	}
	path := filepath.Join(config.Dir, "log.db")
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = createLog(path, fresh)
	}
	if err != nil {
		return nil, "", err
	}
	store, err := openLog(path, false)
	if errors.Is(err, bolterrors.ErrTimeout) {
		err = fmt.Errorf("%w: another coordinator is using it", ErrForeign)
	}
	if err != nil {
		return nil, "", err
	}
	id, err := readID(store)
	if err == nil && describe(id) != describe(fresh) {
		err = fmt.Errorf("%w: it belongs to %s: start with the same settings, or name another folder",
			ErrForeign, describe(id))
	}
	if err != nil {
		return nil, "", errors.Join(err, store.Close())
	}
	return &disk{store, store.Close, config.Fail}, id, nil
}

func readID(store raft.StableStore) (raft.ServerID, error) {
	format, _ := store.GetUint64(formatKey) // 0 without the key
	id, idErr := store.Get(idKey)
	return raft.ServerID(id), cmp.Or(versioned.Check(int(format), folderFormat), idErr)
}

func describe(id raft.ServerID) string {
	if id == aloneID {
		return "a coordinator without a Raft address"
	}
	return fmt.Sprintf("replica %q", nameOf(id))
}

// createLog works under another name, so that a crash leaves a whole log or none.
func createLog(path string, id raft.ServerID) error {
	dir, draft := filepath.Dir(path), path+".new"
	if left, _ := os.ReadDir(filepath.Join(dir, "snapshots")); len(left) > 0 {
		return fmt.Errorf("%w: it has snapshots and no log: empty it", ErrForeign)
	}
	if err := errors.Join(os.MkdirAll(dir, 0o777), os.RemoveAll(draft)); err != nil {
		return err
	}
	store, err := openLog(draft, true)
	if err != nil {
		return err
	}
	err = errors.Join(store.SetUint64(formatKey, folderFormat), store.Set(idKey, []byte(id)))
	if err := errors.Join(err, store.Sync(), store.Close()); err != nil {
		return err
	}
	return durable.Rename(draft, path)
}

func openLog(path string, noSync bool) (*raftboltdb.BoltStore, error) {
	return raftboltdb.New(raftboltdb.Options{
		Path: path, NoSync: noSync,
		BoltOptions: &bbolt.Options{Timeout: time.Second, NoSync: noSync, NoGrowSync: noSync},
	})
}

// progress returns the index of the last entry, which a snapshot may have taken the place of.
func (d *disk) progress(snapshots raft.SnapshotStore) (uint64, error) {
	index, err := d.LastIndex()
	if err != nil || index > 0 {
		return index, err
	}
	saved, err := snapshots.List()
	if len(saved) > 0 {
		index = saved[0].Index
	}
	return index, err
}

// IsMonotonic makes Raft clear the log when it installs a snapshot. Entries left
// behind could conflict with the leader's and have it send snapshots for ever.
func (d *disk) IsMonotonic() bool { return true }

func (d *disk) Close() error { return d.close() }

func (d *disk) StoreLog(log *raft.Log) error { return d.check(d.stores.StoreLog(log)) }

func (d *disk) StoreLogs(logs []*raft.Log) error { return d.check(d.stores.StoreLogs(logs)) }

func (d *disk) DeleteRange(from, to uint64) error { return d.check(d.stores.DeleteRange(from, to)) }

func (d *disk) Set(key, value []byte) error { return d.check(d.stores.Set(key, value)) }

// SetUint64 saves a term. Raft panics if that fails and must not go on as if it had worked,
// so a failure ends Raft's goroutine. The one call from another goroutine, in NewRaft,
// saves the term that it has just read.
func (d *disk) SetUint64(key []byte, value uint64) error {
	if saved, err := d.GetUint64(key); err == nil && saved == value {
		return nil
	}
	if d.check(d.stores.SetUint64(key, value)) != nil {
		runtime.Goexit()
	}
	return nil
}

func (d *disk) check(err error) error {
	if err != nil {
		d.fail(fmt.Errorf("writing the log: %w", err))
	}
	return err
}
