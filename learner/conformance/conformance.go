// Package conformance holds a learner to the checks that the built-in learners pass: odd problems,
// weights, repeatable and concurrent fits, saving and loading.
package conformance

import (
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/learn/plugins"
	"github.com/tandem-fs/tandem/learner"
)

// Check runs each check as a subtest, except those named, such as "follows weights".
// A name that is no check's fails the test, with a list of the names.
func Check(t *testing.T, l learner.Learner, except ...string) {
	t.Helper()
	learnertest.Run(t, l, except...)
}

// CheckPlugin is Check for a program in any language. It starts the plugins in dir as --plugins
// does, and checks the learner that {plugin: name} with the given parameters stands for.
func CheckPlugin(t *testing.T, dir, name string, params map[string]any, except ...string) {
	t.Helper()
	host, err := plugins.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	l, err := host.Learner(name, params)
	if err != nil {
		t.Fatal(err)
	}
	Check(t, l, except...)
}
