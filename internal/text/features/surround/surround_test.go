package surround

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/data/tablefile"
	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/plan"
)

// tagNames is an annotator that takes capitals for entities and cuts a final s for the lemma.
func tagNames(_ context.Context, texts []string) (documents []annotation.Document, _ error) {
	for _, text := range texts {
		document := annotation.Plain(text)
		for _, sentence := range document.Sentences {
			for i := range sentence.Tokens {
				token := &sentence.Tokens[i]
				token.Lemma = strings.TrimSuffix(token.Form, "s")
				if token.Form != strings.ToLower(token.Form) {
					token.Entity = "I-NAME"
				}
			}
		}
		documents = append(documents, document)
	}
	return documents, nil
}

// extract runs an entry on a CSV file, and spells each column with a bar between its rows.
func extract(t *testing.T, f plan.Feature, rows ...[]string) (map[string]string, error) {
	t.Helper()
	var text strings.Builder
	for i := range rows {
		rows[i] = append(rows[i], fmt.Sprint("row", i)) // so that no line is blank
	}
	path := filepath.Join(t.TempDir(), "q.csv")
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil || os.WriteFile(path, []byte(text.String()), 0o600) != nil {
		t.Fatal("cannot write", path)
	}
	kinds := Sources(f)
	raw, err := tablefile.Read(t.Context(), path, tablefile.Options{
		Kind: func(name string) table.Kind { return kinds[name] },
		Skip: func(name string) bool { return kinds[name] == "" },
	})
	if err != nil {
		t.Fatal(err)
	}
	f.Name = "x"
	columns, err := Columns(t.Context(), f, raw, tagNames, 2)
	spelled := map[string]string{}
	for _, c := range columns {
		cells := make([]string, c.Rows())
		for row := range cells {
			cells[row] = spell(c, row)
		}
		spelled[strings.TrimPrefix(c.Name, "x.")] = strings.Join(cells, "|")
	}
	return spelled, err
}

func spell(c *table.Column, row int) string {
	switch c.Kind {
	case table.Number:
		return strings.TrimPrefix(fmt.Sprintf("%.6g", c.Numbers[row]), "NaN")
	case table.Text:
		text, _ := c.Text(row)
		return text
	}
	var entries []string
	for i := c.Offsets[row]; i < c.Offsets[row+1]; i++ {
		entries = append(entries, fmt.Sprintf("%s=%v", c.Keys[c.Codes[i]], c.Values[i]))
	}
	return strings.Join(entries, " ")
}

func expect(t *testing.T, got map[string]string, err error, columns int, want map[string]string) {
	t.Helper()
	if err != nil || len(got) != columns {
		t.Fatalf("got %d columns and %v, want %d", len(got), err, columns)
	}
	for name, cells := range want {
		if got[name] != cells {
			t.Errorf("%s is %q, want %q", name, got[name], cells)
		}
	}
}

func TestDateColumns(t *testing.T) {
	got, err := extract(t, plan.Feature{Date: "d"}, []string{"d"},
		[]string{"2016-08-02T15:39:14.947"}, []string{"2021-01-03"}, []string{""}, []string{"2020-12-31T00:05:00+09:00"})
	expect(t, got, err, 9, map[string]string{
		"day": "02|03||31", "month": "08|01||12", "year": "2016|2021||2020",
		"hour": "15|||00", "minute": "39|||05", "am_pm": "pm|||am",
		"weekday": "Tuesday|Sunday||Thursday", "day_of_year": "215|003||366", "week": "31|53||53",
	})
}

func TestDatesAreReadOrRefused(t *testing.T) {
	for _, c := range []struct{ layout, text, want string }{
		{"", "13/04/2020", "2020-04-13 00:00"},
		{"", "4/13/2020 1:05 pm", "2020-04-13 13:05"},
		{"", "04.04.2020", "2020-04-04 00:00"},
		{"", "Aug 2, 2016", "2016-08-02 00:00"},
		{"", "Tue, 02 Aug 2016 15:39:14 GMT", "2016-08-02 15:39"},
		{"", "2016-08-02 23:39:14-05:00", "2016-08-02 23:39"},
		{"DD/MM/YYYY hh:mm", "03/04/2020 17:30", "2020-04-03 17:30"},
		{"M/D/YY h:mm A", "3/4/20 5:30 PM", "2020-03-04 17:30"},
		{"YYYYMMDDhhmmss", "20011110213930", "2001-11-10 21:39"},
		{"YYYY年M月D日", "2020年3月4日", "2020-03-04 00:00"},
		{"", "2-Aug-16", "2016-08-02 00:00"},
		{"", "Tuesday, August 2nd, 2016 at 3:39\u202fPM", "2016-08-02 15:39"},
		{"", "Tue Aug  2 15:39:14 2016", "2016-08-02 15:39"},
		{"", "20160802", "2016-08-02 00:00"},
		{"", "13/04/2020, 17:30", "2020-04-13 17:30"},
		{"DD/MM/YYYY", "03/04/2020 17:30", "2020-04-03 17:30"},
		{"unix", "86460", "1970-01-02 00:01"},
		{"", "03/04/2020", "3 April or 4 March"},
		{"", "3.5", "is not a date"},
		{"", "13/04/20", "is not a date"},
		{"", "2021-02-29", "is not a date"},
		{"DD/MM/YYYY", "04/13/2020", "not a date in the layout"},
		{"excel", "45304.75", "2024-01-13 18:00"},
		{"excel", "1470152354", "not a date in the layout"},
		{"", "45304", "layout: excel"},
		{"unix", "1470152354947", "not a date in the layout"},
		{"%d/%m/%Y", "03/04/2020", "not understood"},
	} {
		var m timestamp
		parser, err := newDateParser(c.layout)
		if err == nil {
			m, err = parser.read(c.text)
		}
		if got := fmt.Sprint(m.Format("2006-01-02 15:04"), err); !strings.Contains(got, c.want) {
			t.Errorf("%q in %q gave %s, want %s", c.text, c.layout, got, c.want)
		}
	}
}

func TestAskerColumns(t *testing.T) {
	asker := &plan.Asker{
		Gender: "g", Level: "l", Joined: "j", Points: "p", Answers: "a", BestAnswers: "b", Questions: "q", Links: "u",
	}
	got, err := extract(t, plan.Feature{Asker: asker}, strings.Split("g,l,j,p,a,b,q,u", ","),
		strings.Split(`F,3,2009-05-01,99,8,2,1,<a href="https://WWW.Example.org/a">me</a> www.example.org. http://me@blog.example.net:80`, ","),
		strings.Split("f,1,2012,0,0,0,,no links e.g. here", ","),
		make([]string, 8))
	expect(t, got, err, 8, map[string]string{
		"gender": "f|f|", "level": "3|1|", "joined": "2009|2012|", "best_share": "0.25||",
		"log_points": "4.60517|0|", "log_answers": "2.19722|0|", "log_questions": "0.693147||",
		"hosts": "blog.example.net=1 example.org=2||",
	})
	got, err = extract(t, plan.Feature{Asker: &plan.Asker{Points: "p"}}, []string{"p"}, []string{""})
	expect(t, got, err, 1, map[string]string{"log_points": ""})
}

func TestWebColumns(t *testing.T) {
	const hits = `{"version":1,"hits":[
		{"title":"storms hit New Town","snippet":"on Tuesday, Aug 2, 2016","url":"https://www.example.org/2016/08/02/a%2031"},
		{"title":"storms, storms","snippet":"August 08: day 215, week 31; an august tue","url":"http://news.example.net/aug/20160803"}]}`
	rows := func() [][]string {
		return [][]string{
			{"h", "d"}, {hits, "2016-08-02"}, {`{"version":1,"hits":[]}`, "2016-08-02"}, {"", "2016-08-02"}, {hits, ""},
		}
	}
	got, err := extract(t, plan.Feature{Web: "h", Date: "d", Annotator: "names"}, rows()...)
	both := func(bag string) string { return bag + "|||" + bag }
	expect(t, got, err, 161, map[string]string{
		"hits":               "2|0||2",
		"title.1":            both("hit=1 new=1 storms=1 town=1"),
		"title.10":           both("hit=1 new=1 storms=3 town=1"),
		"title_lemmas.2":     both("hit=1 new=1 storm=3 town=1"),
		"title_entities.2":   both("new town=1"),
		"snippet.1":          both("2=1 2016=1 aug=1 on=1 tuesday=1"),
		"snippet_lemmas.1":   both("2=1 2016=1 aug=1 on=1 tuesday=1"),
		"snippet_entities.2": both("aug=1 august=1 tuesday=1"),
		"hosts.2":            both("example.org=1 news.example.net=1"),
		"url_day.2":          "1|0||", "url_month.1": "1|0||", "url_month.2": "3|0||", "url_year.2": "2|0||",
		"text_day.2": "1|0||", "text_month.1": "1|0||", "text_month.2": "3|0||", "text_year.2": "1|0||",
		"text_weekday.2": "1|0||", "text_day_of_year.1": "0|0||", "text_day_of_year.2": "1|0||", "text_week.2": "1|0||",
	})
	got, err = extract(t, plan.Feature{Web: "h"}, rows()...)
	expect(t, got, err, 31, map[string]string{"hosts.1": both("example.org=1")})
}

func TestWhatAPartialSearchLacksIsMissing(t *testing.T) {
	const hits = `{"version":1,"partial":true,"hits":[{"title":"storm","url":"https://example.org/2016"}]}`
	got, err := extract(t, plan.Feature{Web: "h", Date: "d"}, []string{"h", "d"}, []string{hits, "2016-08-02"})
	expect(t, got, err, 121, map[string]string{"hits": "", "url_year.1": "1", "url_year.2": "", "title.2": "storm=1"})
}

func TestArchiveColumns(t *testing.T) {
	const cell = `{"version":1,"hits":[{},{"2016-07-30":2,"2016-08-12":1},{"2015-08-02":4},null,{"2016-08-02":9}]}`
	got, err := extract(t, plan.Feature{Archive: "c", Date: "d"}, []string{"c", "d"},
		[]string{cell, "2016-08-02T23:00:00-05:00"}, []string{"", "2016-08-02"}, []string{cell, ""},
		[]string{`{"version":1,"hits":[{"2016-08-02":1}]}`, "2016-08-02"})
	expect(t, got, err, 60, map[string]string{
		"captures.1": "0||0|1", "captures.2": "3||3|1", "captures.3": "7||7|1",
		"captures.4": "|||1", "captures.10": "|||1",
		"first.1": "|||0", "first.2": "3|||0", "first.3": "366|||0", "last.3": "10|||0", "last.5": "|||0",
		"same_day.2": "0|||1", "same_day.3": "4|||1", "same_month.3": "5|||1", "same_year.3": "3|||1",
	})
}

func TestBadCellsNameTheirLine(t *testing.T) {
	for _, c := range []struct {
		f    plan.Feature
		cell string
	}{
		{plan.Feature{Date: "c"}, "03/04/2020"},
		{plan.Feature{Web: "c"}, "ten hits"},
		{plan.Feature{Archive: "c"}, "{}"},
		{plan.Feature{Asker: &plan.Asker{Joined: "c"}}, "long ago"},
		{plan.Feature{Asker: &plan.Asker{Points: "c"}}, "-1"},
		{plan.Feature{Asker: &plan.Asker{Answers: "n", BestAnswers: "c"}}, "6"},
	} {
		_, err := extract(t, c.f, []string{"c", "n"}, []string{"", "5"}, []string{c.cell, "5"})
		if err == nil || !strings.Contains(err.Error(), `q.csv line 3, column "c"`) {
			t.Errorf("%s: got %v", c.cell, err)
		}
	}
}

func TestADateMayBeMarkedMissing(t *testing.T) {
	got, err := extract(t, plan.Feature{Date: "d"}, []string{"d"}, []string{"NA"},
		[]string{"2021-01-03"}, []string{"NaT"})
	expect(t, got, err, 9, map[string]string{"year": "|2021|"})
}
