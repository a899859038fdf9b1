package blob_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/storage"
)

// withObject returns a store in which job "one" holds the object "abc".
func withObject(t *testing.T) (storage.Store, blob.Ref) {
	t.Helper()
	store, err := storage.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	ref, err := blob.InStore(store, "one").Put(t.Context(), blob.Data, []byte("abc"))
	if err != nil {
		t.Fatal(err)
	}
	return store, ref
}

func lost(err error) bool {
	return errors.Is(err, blob.ErrLost) && !errors.Is(err, blob.ErrUnavailable)
}

func TestObjectsLiveUnderTheirJob(t *testing.T) {
	store, ref := withObject(t)
	if data, err := blob.InStore(store, "one").Get(t.Context(), ref); err != nil || string(data) != "abc" {
		t.Errorf("Get = %q, %v", data, err)
	}
	const key = "jobs/one/data/ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	if objects, err := store.List(t.Context(), blob.Prefix("one")); err != nil || len(objects) != 1 || objects[0].Key != key {
		t.Errorf("the store holds %v, %v", objects, err)
	}
	if _, err := blob.InStore(store, "two").Get(t.Context(), ref); !lost(err) {
		t.Errorf("another job's Get = %v", err)
	}
}

func TestDamagedObjectsAreLostUntilPutAgain(t *testing.T) {
	store, ref := withObject(t)
	job := blob.InStore(store, "one")
	for _, damaged := range []string{"", "ab", "abd", "abcd"} {
		if err := store.Put(t.Context(), blob.Key("one", ref), strings.NewReader(damaged), int64(len(damaged))); err != nil {
			t.Fatal(err)
		}
		if _, err := job.Get(t.Context(), ref); !lost(err) {
			t.Errorf("Get of %q = %v", damaged, err)
		}
	}
	_, putErr := job.Put(t.Context(), blob.Data, []byte("abc"))
	if _, err := job.Get(t.Context(), ref); errors.Join(putErr, err) != nil {
		t.Errorf("after a new Put: %v, %v", putErr, err)
	}
	if _, err := job.Get(t.Context(), blob.Ref{Key: ref.Key, Size: 1 << 60}); !lost(err) {
		t.Errorf("Get with an absurd size = %v", err)
	}
}

// A failing store has a full disk and connections that break halfway.
type failing struct{ storage.Store }

func (failing) Put(context.Context, string, io.Reader, int64) error {
	return &fs.PathError{Op: "write", Err: syscall.ENOSPC}
}

func (failing) Get(context.Context, string) (io.ReadCloser, error) {
	return io.NopCloser(io.MultiReader(strings.NewReader("a"), iotest.ErrReader(io.ErrUnexpectedEOF))), nil
}

func TestStoreFailuresAreUnavailableWithTheirCause(t *testing.T) {
	job := blob.InStore(failing{}, "one")
	if _, err := job.Put(t.Context(), blob.Data, nil); !errors.Is(err, blob.ErrUnavailable) || !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("Put = %v", err)
	}
	if _, err := job.Get(t.Context(), blob.NewRef(blob.Data, []byte("abc"))); !errors.Is(err, blob.ErrUnavailable) || errors.Is(err, blob.ErrLost) {
		t.Errorf("Get = %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := job.Put(ctx, blob.Data, nil); !errors.Is(err, context.Canceled) || errors.Is(err, blob.ErrUnavailable) {
		t.Errorf("cancelled Put = %v", err)
	}
}

func TestValidRefs(t *testing.T) {
	digest := strings.Repeat("0f", 32)
	for ref, want := range map[blob.Ref]bool{
		{Key: "data/" + digest}:                     true,
		{Key: "margins/" + digest}:                  true,
		{Key: "outputs/" + digest, Size: 9}:         true,
		{Key: "data/" + digest, Size: -1}:           false,
		{Key: "other/" + digest}:                    false,
		{Key: "data/" + digest[1:]}:                 false,
		{Key: "data/" + strings.ToUpper(digest)}:    false,
		{Key: "data/0/../" + digest[len("0/../"):]}: false,
		{}: false,
	} {
		if ref.Valid() != want {
			t.Errorf("%+v: Valid = %t", ref, !want)
		}
	}
}

func TestEqualMarginsOfTwoSidesAreStoredApart(t *testing.T) {
	store, _ := withObject(t)
	for _, folder := range []string{blob.Scratch + "/1-1", blob.Scratch + "/1-2"} {
		ref, err := blob.InScratch(store, "j", folder).Put(t.Context(), blob.Margins, []byte("same"))
		if err != nil || !strings.HasPrefix(ref.Key, folder+"/") {
			t.Fatalf("Put = %v, %v", ref, err)
		}
		if _, err := store.Stat(t.Context(), blob.Key("j", ref)); err != nil {
			t.Error(err)
		}
		if data, err := blob.InScratch(store, "j", "").Get(t.Context(), ref); err != nil || string(data) != "same" {
			t.Errorf("Get = %q, %v", data, err)
		}
	}
}
