package source

import (
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/data/tablefile"
)

func TestAMemoServesOnlyTheSameReadingOnce(t *testing.T) {
	s := sourceOf(t, "path: t.csv", files{"t.csv": "label,x,y\na,1,2 kg\nb,3,4 kg\n"})
	open := func() *Opened {
		o, err := s.Open(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		return o
	}
	asking := func(skipped string, kinds map[string]table.Kind) tablefile.Options {
		return tablefile.Options{
			Kind: func(name string) table.Kind { return kinds[name] },
			Skip: func(name string) bool { return name == skipped },
		}
	}
	first := map[string]table.Kind{"y": table.Number}
	for name, c := range map[string]struct {
		opts   tablefile.Options
		served bool
	}{
		"the same":     {asking("", first), true},
		"fewer":        {asking("x", first), false},
		"another kind": {asking("", map[string]table.Kind{"x": table.Text, "y": table.Number}), false},
	} {
		var memo Memo
		kept, _, err := memo.Keep(t.Context(), open(), asking("", first))
		if err != nil {
			t.Fatal(err)
		}
		for _, served := range []bool{c.served, false} {
			o := open()
			if got, _, err := memo.Read(t.Context(), o, c.opts); err != nil || (got == kept) != served || o.Units["y"] != "kg" {
				t.Errorf("%s: served %v, want %v, with the units %v: %v", name, got == kept, served, o.Units, err)
			}
		}
	}
}
