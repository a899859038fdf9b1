package storage

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// conform holds a kind of store to the Store contract. Each call of open returns an empty store.
func conform(t *testing.T, open func(*testing.T) Store) {
	for name, check := range map[string]func(*testing.T, Store){
		"round trip":       checkRoundTrip,
		"missing keys":     checkMissing,
		"failed put":       checkFailedPut,
		"list":             checkList,
		"copy":             checkCopy,
		"invalid keys":     checkInvalidKeys,
		"cancelled":        checkCancelled,
		"whole or nothing": checkAtomic,
	} {
		t.Run(name, func(t *testing.T) { check(t, open(t)) })
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(ctx context.Context, s Store, key, text string) error {
	return s.Put(ctx, key, strings.NewReader(text), int64(len(text)))
}

func get(ctx context.Context, s Store, key string) (string, error) {
	body, err := s.Get(ctx, key)
	if err != nil {
		return "", err
	}
	defer body.Close()
	data, err := io.ReadAll(body)
	return string(data), err
}

func wantText(t *testing.T, s Store, key, want string) {
	t.Helper()
	if got, err := get(t.Context(), s, key); err != nil || got != want {
		t.Errorf("%s holds %.20q (%d bytes, %v), want %.20q (%d bytes)", key, got, len(got), err, want, len(want))
	}
}

func wantList(t *testing.T, s Store, prefix string, want ...Object) {
	t.Helper()
	if got, err := s.List(t.Context(), prefix); err != nil || !slices.Equal(got, want) {
		t.Errorf("List(%q) = %v, %v, want %v", prefix, got, err, want)
	}
}

func checkRoundTrip(t *testing.T, s Store) {
	for _, size := range []int{0, 1, 100_003, 17 << 20, 5} { // 17 MiB is more than one part of an S3 upload
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		must(t, s.Put(t.Context(), "a/b.bin", iotest.DataErrReader(bytes.NewReader(data)), int64(size)))
		wantText(t, s, "a/b.bin", string(data))
		if got, err := s.Stat(t.Context(), "a/b.bin"); err != nil || got != int64(size) {
			t.Errorf("Stat = %d, %v, want %d", got, err, size)
		}
	}
	must(t, s.Delete(t.Context(), "a/b.bin"))
	wantList(t, s, "")
}

func checkMissing(t *testing.T, s Store) {
	ctx := t.Context()
	must(t, put(ctx, s, "a/b", "kept"))
	for _, key := range []string{"x", "a", "a/c", "a/b/c"} {
		_, getErr := s.Get(ctx, key)
		_, statErr := s.Stat(ctx, key)
		for verb, err := range map[string]error{"Get": getErr, "Stat": statErr, "Copy": s.Copy(ctx, "dst", key)} {
			if !errors.Is(err, ErrNotFound) {
				t.Errorf("%s(%q) = %v, want ErrNotFound", verb, key, err)
			}
		}
		must(t, s.Delete(ctx, key))
	}
	wantList(t, s, "", Object{"a/b", 4})
}

func checkFailedPut(t *testing.T, s Store) {
	ctx := t.Context()
	must(t, put(ctx, s, "old", "kept"))
	for _, key := range []string{"old", "new"} {
		for _, size := range []int64{-1, 0, 4, 6} {
			if s.Put(ctx, key, strings.NewReader("12345"), size) == nil {
				t.Errorf("five bytes were stored as %d", size)
			}
		}
		broken := errors.New("broken source")
		source := io.MultiReader(strings.NewReader("12"), iotest.ErrReader(broken))
		if err := s.Put(ctx, key, source, 5); !errors.Is(err, broken) {
			t.Errorf("Put = %v, want the source's error", err)
		}
	}
	wantList(t, s, "", Object{"old", 4})
	wantText(t, s, "old", "kept")
}

func checkList(t *testing.T, s Store) {
	all := []Object{{"a-b", 3}, {"a.b", 3}, {"a/b/c", 5}, {"a/bc", 4}, {"ab", 2}, {"b", 1}}
	for _, object := range slices.Backward(all) {
		must(t, put(t.Context(), s, object.Key, object.Key))
	}
	wantList(t, s, "", all...)
	wantList(t, s, "a", all[:5]...)
	wantList(t, s, "a/", all[2:4]...)
	wantList(t, s, "a/b/", all[2])
	wantList(t, s, "a/bc", all[3])
	wantList(t, s, "b/")
	wantList(t, s, "c/d/")
}

func checkCopy(t *testing.T, s Store) {
	ctx := t.Context()
	must(t, put(ctx, s, "one/x", "first"))
	must(t, put(ctx, s, "two/x", "replaced"))
	for _, dst := range []string{"two/x", "two/x", "three/deep/x", "one/x"} {
		must(t, s.Copy(ctx, dst, "one/x"))
		wantText(t, s, dst, "first")
	}
	must(t, put(ctx, s, "one/x", "second"))
	must(t, s.Delete(ctx, "three/deep/x"))
	wantText(t, s, "two/x", "first")
	wantList(t, s, "", Object{"one/x", 6}, Object{"two/x", 5})
}

// everyOperation tries each method on key, and Copy in both directions with the key "ok".
func everyOperation(ctx context.Context, s Store, key string) map[string]error {
	_, getErr := get(ctx, s, key)
	_, statErr := s.Stat(ctx, key)
	_, listErr := s.List(ctx, key+"/")
	return map[string]error{
		"Get": getErr, "Stat": statErr, "List": listErr, "Put": put(ctx, s, key, "x"),
		"Copy to": s.Copy(ctx, key, "ok"), "Copy from": s.Copy(ctx, "ok", key), "Delete": s.Delete(ctx, key),
	}
}

func checkInvalidKeys(t *testing.T, s Store) {
	must(t, put(t.Context(), s, "ok", "x"))
	for _, key := range []string{"", ".", "..", "../x", "a/../ok", "/a", "a/", "a//b", `a\b`, "c:a", ".staging/a", "a.",
		"a\x00", "a%2Fb"} {
		for verb, err := range everyOperation(t.Context(), s, key) {
			if err == nil || !strings.Contains(err.Error(), "invalid key") {
				t.Errorf("%s %q = %v, want a refusal", verb, key, err)
			}
		}
	}
	wantList(t, s, "", Object{"ok", 1})
}

func checkCancelled(t *testing.T, s Store) {
	must(t, put(t.Context(), s, "ok", "x"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for verb, err := range everyOperation(ctx, s, "other") {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s = %v, want context.Canceled", verb, err)
		}
	}
	wantList(t, s, "", Object{"ok", 1})
}

func checkAtomic(t *testing.T, s Store) {
	ctx := t.Context()
	source, feed := io.Pipe()
	done := make(chan error)
	go func() { done <- s.Put(ctx, "slow", source, 4) }()
	_, err := io.WriteString(feed, "ab")
	must(t, err)
	wantList(t, s, "")
	if _, err := s.Stat(ctx, "slow"); !errors.Is(err, ErrNotFound) {
		t.Errorf("half an object is visible: %v", err)
	}
	_, err = io.WriteString(feed, "cd")
	must(t, errors.Join(err, feed.Close(), <-done))
	wantText(t, s, "slow", "abcd")
}
