//go:build full && unix

package svm_test

import (
	"encoding/binary"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/data/tablefile"
	"github.com/tandem-fs/tandem/internal/learn/svm"
	"github.com/tandem-fs/tandem/internal/text/features"
	"github.com/tandem-fs/tandem/internal/text/hdag"
	"github.com/tandem-fs/tandem/learner"
	"github.com/tandem-fs/tandem/plan"
)

var gramPath = flag.String("gram", "", "where BenchmarkTREC writes its Gram matrix, as float32")

// trec returns all layers of the TREC questions' graphs, and their table.
func trec(tb testing.TB) (*learner.Matrix, *table.Table) {
	folder := filepath.Join(os.Getenv("TANDEM_TESTDATA"), "data", "trec")
	text := plan.Feature{
		Name: "text", Text: "text", Annotations: filepath.Join(folder, "questions.conllu.gz"),
		Families: []string{"graph"},
	}
	p := &plan.Plan{Data: plan.Data{Paths: plan.Paths{Path: filepath.Join(folder, "questions.csv")}, ID: "id"}, Features: []plan.Feature{text}}
	questions, unread := tablefile.Read(tb.Context(), p.Data.Path, tablefile.Options{})
	made, err := features.Extract(tb.Context(), p, features.Options{})
	if err := errors.Join(unread, err); err != nil {
		tb.Fatal(err)
	}
	x := &learner.Matrix{Offsets: make([]int32, questions.Rows+1), Columns: make([]int32, len(made.Columns)+1)}
	for i, column := range made.Columns {
		x.Layers = append(x.Layers, learner.Layer{Column: i, Rows: column.Graphs})
	}
	return x, questions
}

func gramRows(tb testing.TB, k hdag.Kernel, x *learner.Matrix) (rows [][]float32) {
	gram, err := svm.NewGram(svm.Graphs(k), x)
	if err != nil {
		tb.Fatal(err)
	}
	for i := range x.Rows() {
		rows = append(rows, gram.Row(i))
	}
	return rows
}

func graphsOf(x *learner.Matrix) []hdag.Graph {
	graphs, ids := make([]hdag.Graph, x.Rows()), map[string]int32{}
	for _, layer := range x.Layers {
		for row, data := range layer.Rows {
			graphs[row], _ = graphs[row].WithLayer(data, func(attribute []byte) int32 {
				key := string(rune(layer.Column)) + string(attribute)
				if ids[key] == 0 {
					ids[key] = int32(len(ids) + 1)
				}
				return ids[key]
			})
		}
	}
	return graphs
}

// against returns 1 for the rows of one class, and −1 for the rest.
func against(labels []int32, class int32) []float64 {
	y := slices.Repeat([]float64{-1}, len(labels))
	for row, label := range labels {
		if label == class {
			y[row] = 1
		}
	}
	return y
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for wrong arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// measure reports the mean CPU time of some work, which other programs disturb less than the clock's.
func measure(b *testing.B, name string, repeats int, work func()) {
	b.Run(name, func(b *testing.B) {
		start := cpuTime()
		for b.Loop() {
			for range repeats {
				work()
			}
		}
		b.ReportMetric((cpuTime()-start).Seconds()/float64(b.N*repeats)*1e6, "cpu-µs")
	})
}

// BenchmarkTREC is Tandem's side of bench/suites/hdag.py.
func BenchmarkTREC(b *testing.B) {
	x, questions := trec(b)
	kernel, gram := hdag.Kernel{Decay: 0.5, Size: 2}, [][]float32(nil)
	measure(b, "gram", 1, func() { gram = gramRows(b, kernel, x) })
	value, random := kernel.Among(graphsOf(x)), rand.New(rand.NewPCG(1, 0))
	measure(b, "recursion", 100_000, func() { value(random.IntN(x.Rows()), random.IntN(x.Rows())) })
	for _, name := range []string{"coarse", "fine"} {
		labels := questions.Column(name)
		measure(b, name, 1, func() {
			for class := range int32(len(labels.Keys)) {
				if _, _, err := svm.Solve(b.Context(), gram, against(labels.Codes, class), 10); err != nil {
					b.Error(err)
				}
			}
		})
	}
	if *gramPath != "" {
		data, _ := binary.Append(nil, binary.LittleEndian, slices.Concat(gram...)) // numbers always encode
		if err := os.WriteFile(*gramPath, data, 0o644); err != nil {
			b.Fatal(err)
		}
	}
}
