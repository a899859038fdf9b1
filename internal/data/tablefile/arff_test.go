package tablefile

import (
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
)

const arffHeader = "@relation r\n@attribute x numeric\n@attribute 'a b' {2, 1, '?', New York, 50%}\n@data\n"

func TestARFFValues(t *testing.T) {
	for rows, want := range map[string][2]string{
		"1,1\n2,2":                 {"1|2", "1|2"},
		"?,?\n1,'?'":               {"|1", "|?"},
		"1 , New York \r\n2,50%,":  {"1|2", "New York|50%"},
		"1 1\n2\t2 % spaced":       {"1|2", "1|2"},
		"{}\n{1 1}\n3,1,{1}":       {"0|0|3", "2|1|1"},
		"{1 'New York', 0 4}, {1}": {"4", "New York"},
	} {
		expect(t, save(t, "a.arff", arffHeader+rows), Options{}, "x number: "+want[0], "a b text: "+want[1])
	}
	expect(t, save(t, "a.arff", arffHeader+"1,1\n2,2"), only("a b", table.Number), "a b number: 1|2")
	expect(t, save(t, "a.arff", "@attribute s string\n@data\n'it\\'s\\ta \\\\'\ntwo words"), Options{}, "s text: it's\ta \\|two words")
}

func TestARFFDatesBecomeISO(t *testing.T) {
	for _, c := range [][3]string{
		{"", "2024-02-29T08:30:00", "2024-02-29T08:30:00"},
		{"yyyyMMdd", "20240209", "2024-02-09"},
		{`"d MMM yyyy h:mm a"`, "9 Feb 2024 1:05 PM", "2024-02-09T13:05:00"},
		{"HH:mm:ss.SSS", "08:30:00.250", "08:30:00.25"},
		{"yyyy-ww", "2024-09", "2024-09"},
	} {
		expect(t, save(t, "a.arff", "@attribute d date "+c[0]+"\n@data\n'"+c[1]+"'"), Options{}, "d text: "+c[2])
	}
}

var badARFF = map[string]string{
	arffHeader + "1":                      "line 5: the row has 1 of the header's 2 values",
	arffHeader + "1,1,1":                  "line 5: the row has more than",
	arffHeader + "1,3":                    `line 5, column "a b": "3" is not among`,
	arffHeader + "one,1":                  `line 5, column "x": "one" is not a number`,
	arffHeader + "1,'1":                   "line 5: a quote is never closed",
	arffHeader + "1,1,{0.5}":              "data.weight",
	arffHeader + "{2 1}":                  "they go from 0 to 1",
	arffHeader + "{0 1, 0 2}":             "the index 0 comes twice",
	arffHeader + "{0 1":                   "not closed",
	arffHeader:                            "no rows",
	"@attribute x numeric\n":              "no @data line",
	"@data\n1":                            "no @attribute",
	"x,y\n1,2":                            "line 1: found",
	"@attribute a b numeric\n@data\n1":    "quote a name that has spaces",
	"@attribute x {a, b\n@data\na":        "not closed",
	"@attribute x relational\n@data\n'1'": "flatten",
}

func TestBadARFFIsRefusedByLine(t *testing.T) {
	for text, message := range badARFF {
		expectError(t, save(t, "a.arff", text), Options{}, message)
	}
}
