//go:build unix

package plugins

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/learn/bayes"
	"github.com/tandem-fs/tandem/learner"
	"github.com/tandem-fs/tandem/learner/plugin"
)

// TestMain lets the test binary play a plugin, and a host that is about to be killed.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 3 && os.Args[1] == "plugin":
		plugin.Serve(plugin.Config{Version: os.Args[2], New: func(decode func(any) error) (learner.Learner, error) {
			f := fake{Learner: bayes.Multinomial(1)}
			err := decode(&f)
			return f, err
		}})
	case len(os.Args) == 4 && os.Args[1] == "host":
		fmt.Println(hangFor(os.Args[2], os.Args[3]))
	default:
		m.Run()
	}
}

func hangFor(dir, log string) error {
	h, err := Open(dir)
	if err != nil {
		return err
	}
	l, err := h.Learner("fake", map[string]any{"fault": "spawn", "times": 1, "log": log})
	if err == nil {
		_, err = l.Fit(context.Background(), easy)
	}
	return err
}

// A fake is naive Bayes that adds its process id to a log at each fit, and goes wrong the first few times.
type fake struct {
	learner.Learner `json:"-"`
	Fault, Log      string
	Times           int
}

func (f fake) Fit(ctx context.Context, p learner.Problem) (learner.Model, error) {
	m, err := f.Learner.Fit(ctx, p)
	if f.Log == "" {
		return m, err
	}
	record(f.Log, os.Getpid())
	if len(logged(f.Log)) > f.Times {
		return m, err
	}
	fmt.Fprint(os.Stderr, "first words", strings.Repeat(" chatter\n", 1000), "\x1b[2Jlast words\n")
	switch f.Fault {
	case "exit":
		os.Exit(3)
	case "panic":
		panic("out of luck")
	case "refuse":
		return nil, errors.New("too few rows")
	case "environment":
		return nil, errors.New(strings.Join(os.Environ(), " "))
	case "nan":
		return constant{m, math.NaN()}, nil
	case "hang later":
		return sleeper{m}, nil
	case "ones":
		return constant{m, 1}, nil
	case "spawn":
		child := exec.Command("sleep", "300")
		if err := child.Start(); err != nil {
			return nil, err
		}
		record(f.Log, child.Process.Pid)
	}
	time.Sleep(5 * time.Minute)
	return m, err
}

type constant struct {
	learner.Model
	value float64
}

func (c constant) Probabilities(dst []float64, _ *learner.Matrix) error {
	for i := range dst {
		dst[i] = c.value
	}
	return nil
}

func (constant) Converged() bool { return false }

// A sleeper is a model whose predictions hang.
type sleeper struct{ learner.Model }

func (sleeper) Probabilities([]float64, *learner.Matrix) error {
	time.Sleep(5 * time.Minute)
	return nil
}

func record(log string, pid int) {
	file, err := os.OpenFile(log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		panic(err)
	}
	defer file.Close()
	fmt.Fprintln(file, pid)
}

func logged(log string) (pids []int) {
	text, _ := os.ReadFile(log)
	for field := range strings.FieldsSeq(string(text)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}

// install writes a plugin that is a shell script.
func install(t *testing.T, dir, name, script string) string {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, prefix+name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	return dir
}

func installFake(t *testing.T, dir, version string) string {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	return install(t, dir, "fake", fmt.Sprintf("exec %q plugin %q", self, version))
}

func open(t *testing.T, dir string) *Host {
	t.Helper()
	h, err := Open(dir)
	must(t, err)
	t.Cleanup(func() { must(t, h.Close()) })
	return h
}

// faulty returns a fake learner and its log.
func faulty(t *testing.T, h *Host, fault string, times int, timeout any) (learner.Learner, string) {
	t.Helper()
	log := filepath.Join(t.TempDir(), "log")
	l, err := h.Learner("fake", map[string]any{"fault": fault, "times": times, "log": log, timeoutParam: timeout})
	must(t, err)
	return l, log
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}
