package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

type timedRow struct {
	Class int32     `parquet:"class"`
	X     float64   `parquet:"x"`
	When  time.Time `parquet:"when,timestamp(millisecond)"`
}

func shuffledDays() (rows []timedRow) {
	for i := range 60 {
		rows = append(rows, timedRow{int32(i % 2), float64(i) / 8, time.Date(2021, 3, 1+i*37%60, 0, 0, 0, 0, time.UTC)})
	}
	return rows
}

func writeArrowDates(t *testing.T, path string, rows []timedRow) {
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "class", Type: arrow.PrimitiveTypes.Int32}, {Name: "x", Type: arrow.PrimitiveTypes.Float64},
		{Name: "when", Type: arrow.FixedWidthTypes.Date32},
	}, nil)
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	for _, row := range rows {
		builder.Field(0).(*array.Int32Builder).Append(row.Class)
		builder.Field(1).(*array.Float64Builder).Append(row.X)
		builder.Field(2).(*array.Date32Builder).Append(arrow.Date32FromTime(row.When))
	}
	file, err := os.Create(path)
	must(t, err)
	writer := ipc.NewWriter(file, ipc.WithSchema(schema))
	must(t, writer.Write(builder.NewRecordBatch()))
	must(t, writer.Close())
	must(t, file.Close())
}

func writeSheetDates(t *testing.T, path string, rows []timedRow) {
	book := excelize.NewFile()
	must(t, book.SetSheetRow("Sheet1", "A1", &[]any{"class", "x", "when"}))
	for i, row := range rows {
		must(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]any{row.Class, row.X, row.When}))
	}
	must(t, book.SaveAs(path))
}

func TestInitSplitsByTimesOfEveryKind(t *testing.T) {
	dir, rows := t.TempDir(), shuffledDays()
	must(t, parquet.WriteFile(filepath.Join(dir, "t.parquet"), rows))
	writeArrowDates(t, filepath.Join(dir, "t.arrows"), rows)
	writeSheetDates(t, filepath.Join(dir, "t.xlsx"), rows)
	times := map[string]string{"t.parquet": "when", "t.arrows": "when", "t.xlsx": "when"}
	for name, text := range map[string]func(time.Time) any{
		"created_at": func(when time.Time) any { return when.Unix() },
		"ts":         func(when time.Time) any { return when.UnixMilli() },
		"packed":     func(when time.Time) any { return when.Format("20060102") + ".0" },
		"day":        func(when time.Time) any { return when.YearDay() },
		"month":      func(when time.Time) any { return when.AddDate(0, when.YearDay(), 1-when.Day()).Format("2006-01") },
		"firsts":     func(when time.Time) any { return when.AddDate(0, when.YearDay(), 1-when.Day()).Format("02/01/2006") },
	} {
		writeFile(t, dir, name+".csv", sixtyRows("class,x,"+name, func(i int) string {
			return fmt.Sprint(rows[i].Class, ",", rows[i].X, ",", text(rows[i].When))
		}))
		times[name+".csv"] = name
	}
	delete(times, "month.csv") // the reader asks what to make of months
	times["month.csv --text month"] = "month"
	times["month.csv --number month"] = "month"
	for args, column := range times { // init prepares the job of each plan
		expectParts(t, tandemIn(t, dir, strings.Fields("init "+args)...).expect(t, 0).stdout, "\n  time: "+column+"  #")
	}
	if plan := tandemIn(t, dir, "init", "t.xlsx", "--time", "none").expect(t, 0).stdout; strings.Contains(plan, "time:") {
		t.Errorf("--time none gives\n%s", plan)
	}
}
