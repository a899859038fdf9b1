package storage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func mustOpen(t *testing.T, url string) Store {
	t.Helper()
	s, err := Open(url)
	must(t, err)
	return s
}

func names(t *testing.T, folder ...string) (found []string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join(folder...))
	must(t, err)
	for _, entry := range entries {
		found = append(found, entry.Name())
	}
	return found
}

func TestDirectoryConforms(t *testing.T) {
	conform(t, func(t *testing.T) Store {
		root := filepath.Join(t.TempDir(), "new", "store")
		t.Cleanup(func() {
			if left := names(t, root, stagingFolder); left != nil {
				t.Errorf("staged files remain: %v", left)
			}
		})
		return mustOpen(t, root)
	})
}

func TestOpenRemovesOnlyAbandonedFiles(t *testing.T) {
	root := t.TempDir()
	must(t, os.Mkdir(filepath.Join(root, stagingFolder), 0o777))
	stage := func(what string, born, touched time.Time) string {
		name := fmt.Sprint(born.Unix(), "-", what)
		file := filepath.Join(root, stagingFolder, name)
		must(t, os.WriteFile(file, []byte("half"), 0o666))
		must(t, os.Chtimes(file, touched, touched))
		return name
	}
	now, long := time.Now(), time.Now().Add(-2*abandonedAfter)
	stage("abandoned", long, long)
	want := []string{stage("slow-upload", long, now), stage("fresh-link", now, long)}

	wantList(t, mustOpen(t, root), "")
	if got := names(t, root, stagingFolder); !slices.Equal(got, want) {
		t.Errorf("staged files = %v, want %v", got, want)
	}
}

func TestCopySharesTheFileAndDeleteLeavesNoFolders(t *testing.T) {
	root := t.TempDir()
	s := mustOpen(t, root)
	must(t, put(t.Context(), s, "a", "x"))
	must(t, s.Copy(t.Context(), "b/c/d", "a"))
	src, err := os.Stat(filepath.Join(root, "a"))
	must(t, err)
	dst, err := os.Stat(filepath.Join(root, "b", "c", "d"))
	must(t, err)
	if !os.SameFile(src, dst) {
		t.Error("the copy is no hard link")
	}
	must(t, s.Delete(t.Context(), "b/c/d"))
	if got := names(t, root); !slices.Equal(got, []string{stagingFolder, "a"}) {
		t.Errorf("the root holds %v", got)
	}
}

func TestOpenRefusesWhatIsNoStore(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o666))
	for url, want := range map[string]string{"": "no store given", "gs://bucket": `"gs"`, file: file} {
		if _, err := Open(url); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Open(%q) = %v, want an error with %q", url, err, want)
		}
	}
}

// A delete removes the folders that it empties, which a put may just have made. A bucket has no folders.
func TestAPutSurvivesDeletesInItsFolder(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	var writers sync.WaitGroup
	for writer := range 4 {
		writers.Go(func() {
			key := fmt.Sprint("shared/folder/", writer)
			for range 20 {
				putErr := put(t.Context(), s, key, key)
				wantText(t, s, key, key)
				if err := errors.Join(putErr, s.Delete(t.Context(), key)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	wantList(t, s, "")
}
