package tablefile

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
)

func benchmarkRead(b *testing.B, path string) {
	for _, threads := range []int{1, 2} {
		b.Run(fmt.Sprint("threads=", threads), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(b.Context(), path, Options{Threads: threads}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkReadCSV reads 100 columns of numbers, beside the standard library doing the same.
func BenchmarkReadCSV(b *testing.B) {
	const rows, columns = 20_000, 100
	random := rand.New(rand.NewPCG(1, 1))
	var text []byte
	for row := range rows + 1 {
		for column := range columns {
			if row == 0 {
				text = fmt.Appendf(text, "x%d,", column)
			} else {
				text = fmt.Appendf(text, "%.5f,", random.NormFloat64())
			}
		}
		text[len(text)-1] = '\n'
	}
	path := b.TempDir() + "/numbers.csv"
	if err := os.WriteFile(path, text, 0o600); err != nil {
		b.Fatal(err)
	}
	benchmarkRead(b, path)
	b.Run("encoding-csv", func(b *testing.B) {
		for b.Loop() {
			r, numbers := csv.NewReader(bytes.NewReader(text)), make([][]float64, columns)
			r.ReuseRecord = true
			for record, err := r.Read(); err != io.EOF; record, err = r.Read() {
				for i, cell := range record {
					number, _ := strconv.ParseFloat(cell, 64)
					numbers[i] = append(numbers[i], number)
				}
			}
		}
	})
}

// BenchmarkReadParquet reads 10 columns of numbers in each common compression.
func BenchmarkReadParquet(b *testing.B) {
	type row struct{ A, B, C, D, E, F, G, H, I, J float64 }
	random := rand.New(rand.NewPCG(1, 1))
	x := func() float64 { return float64(random.IntN(100_000)) / 100 }
	rows := make([]row, 100_000)
	for i := range rows {
		rows[i] = row{x(), x(), x(), x(), x(), x(), x(), x(), x(), x()}
	}
	for _, codec := range []compress.Codec{&parquet.Snappy, &parquet.Zstd, &parquet.Brotli} {
		path := b.TempDir() + "/numbers.parquet"
		if err := parquet.WriteFile(path, rows, parquet.Compression(codec)); err != nil {
			b.Fatal(err)
		}
		b.Run(codec.String(), func(b *testing.B) { benchmarkRead(b, path) })
	}
}

// BenchmarkReadStrings reads columns whose values all differ, each of which has to show that it is text.
func BenchmarkReadStrings(b *testing.B) {
	text := []byte("id,seen,hash\n")
	for row := range 100_000 {
		seen := time.Unix(int64(row)*997, 0).UTC().Format(time.DateTime)
		text = fmt.Appendf(text, "P%d,%s,%x\n", row, seen, uint64(row)*0x9e3779b97f4a7c15)
	}
	path := b.TempDir() + "/strings.csv"
	if err := os.WriteFile(path, text, 0o600); err != nil {
		b.Fatal(err)
	}
	benchmarkRead(b, path)
}
