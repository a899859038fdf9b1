package spelling

import (
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct{ name, known, values, want string }{
		{"case and spaces", "New York|Oslo", "new\u00a0 york|OSLO |Rome", "New York|Oslo|?"},
		{"invisible characters", "Oslo", "Os\u00adlo|Oslo\x00|\u200bOslo", "Oslo|Oslo|Oslo"},
		{"numbers", "007|1.5|11|120", "7|1.50|11.0|+11|12|1,000", "007|1.5|11|11|?|?"},
		{"thousands", "1|2", "1,000|1,0", "?|1"},
		{"long codes", "12345678901234567890", "12345678901234567891", "?"},
		{
			"dates", "2024-03-01|2024-03-01 10:00", "2024-03-01T00:00:00|2024-03-01T10:00:00|2024-03-01 10:00:01",
			"2024-03-01|2024-03-01 10:00|?",
		},
		{"case that was kept apart", "A|a|b", "a |A|B", "a|A|?"},
		{"numbers that were kept apart", "1.1|1.10|2", "1.10|1.100|2.0", "1.10|?|2"},
		{"yes and no", "No|Yes", "0|1.0|TRUE|n", "No|Yes|Yes|No"},
		{"digits as words", "0|1", "no|yes", "0|1"},
		{"words beside a third value", "Maybe|No|Yes", "false|true|0|1", "No|Yes|?|?"},
		{"codes from 1", "No|Yes", "1|2", "?|?"},
		{"three codes", "0|1|2", "yes|no", "?|?"},
		{"sexes", "F|M", "false|0", "?|?"},
		{"two kinds of yes", "no|true|yes", "1|false", "?|?"},
	} {
		known := strings.Split(c.known, "|")
		var got []string
		for _, match := range Match(known, strings.Split(c.values, "|")) {
			if match == Unknown {
				got = append(got, "?")
			} else {
				got = append(got, known[match])
			}
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s: got %q, want %s", c.name, got, c.want)
		}
	}
}
