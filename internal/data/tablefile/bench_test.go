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
