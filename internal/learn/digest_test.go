package learn

import (
	"crypto/sha256"
	goflag "flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/numeric"
)

const digestsPath = "testdata/digests.txt"

var update = goflag.Bool("update", false, "record the learners' present results")

// digest hashes a learner's models and probabilities on problems of every shape.
func digest(t *testing.T, typ string) string {
	l, hash := mustBuild(t, typ, nil), sha256.New()
	large := learnertest.Case{Name: "many rows", Problem: learnertest.Weighted(learnertest.Random(1, 700, 10, 7))}
	cases := append(learnertest.Cases(), large)
	if kinds[typ].regresses {
		cases = append(cases, learnertest.RegressionCases()...)
	}
	for _, c := range cases {
		m, err := l.Fit(t.Context(), c.Problem)
		if err != nil {
			t.Fatalf("%s on %s: %v", typ, c.Name, err)
		}
		data, err := m.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		probabilities := make([]float64, c.X.Rows()*c.Classes)
		if err := m.Probabilities(probabilities, c.X); err != nil {
			t.Fatal(err)
		}
		hash.Write(data)
		hash.Write(numeric.Pack(probabilities))
	}
	return fmt.Sprintf("%s %x\n", typ, hash.Sum(nil)[:12])
}

// TestDigests holds every build, on every processor, to the same bytes. It also shows when a
// change to a learner changes results.
func TestDigests(t *testing.T) {
	var lines []string
	for _, typ := range Types() {
		lines = append(lines, digest(t, typ))
	}
	if *update {
		if err := os.WriteFile(digestsPath, []byte(strings.Join(lines, "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	recorded, err := os.ReadFile(digestsPath)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range lines {
		if !strings.Contains(strings.ReplaceAll(string(recorded), "\r", ""), line) {
			t.Errorf("%s lacks %q; if results are meant to change, run with -update", digestsPath, line)
		}
	}
}
