//go:build full

package tablefile

import (
	"os"
	"path/filepath"
	"testing"
)

func testdata(tb testing.TB, name string) string {
	tb.Helper()
	root := os.Getenv("TANDEM_TESTDATA")
	if root == "" {
		tb.Fatal("set TANDEM_TESTDATA to the folder that holds cases/ and data/")
	}
	return filepath.Join(root, "data", name)
}

func BenchmarkReadTREC(b *testing.B)      { benchmarkRead(b, testdata(b, "trec/features.parquet")) }
func BenchmarkReadMfeat(b *testing.B)     { benchmarkRead(b, testdata(b, "mfeat/mfeat.csv.gz")) }
func BenchmarkReadQuestions(b *testing.B) { benchmarkRead(b, testdata(b, "cqa/questions.jsonl.gz")) }
