//go:build full && linux

package main_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// The disk grows a little after each failure, so that it fills at one write after another.
func TestAFullDiskExits1AndTheJobResumes(t *testing.T) {
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=4k"); err != nil {
		t.Fatalf("mounting a small disk needs root: %v", err)
	}
	t.Cleanup(func() { must(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })

	plan, out := writeJob(t, 300, 12, twoViews), filepath.Join(disk, "out")
	failures, offers := 0, 0
	for size := 8; ; size += 4 + size/10 {
		got := tandem(t, "run", plan, "--out", out)
		if got.code == 0 {
			break
		}
		got.expect(t, 1, "is full", "the same command resumes")
		if strings.Contains(got.stderr, "tandem resume "+out) {
			offers++
		}
		failures++
		if size > 1<<16 {
			t.Fatalf("%d KiB are not enough", size)
		}
		must(t, syscall.Mount("tmpfs", disk, "tmpfs", syscall.MS_REMOUNT, fmt.Sprintf("size=%dk", size)))
	}
	if readFile(t, out, "result.json") != resultOf(t, plan) || failures < 3 {
		t.Errorf("want the undisturbed result after three failures or more, and saw %d", failures)
	}
	if offers == 0 || offers == failures {
		t.Errorf("%d of %d failures offered tandem resume, which helps only once the job is stored", offers, failures)
	}
}
