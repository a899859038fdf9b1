package stackexchange

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	posts = "\ufeff" + `<?xml version="1.0" encoding="utf-8"?>
<posts>
  <row Id="1" PostTypeId="2" OwnerUserId="7" CreationDate="2015-01-02T00:00:00.000" />
  <row Id="2" PostTypeId="1" AcceptedAnswerId="1" AnswerCount="2" OwnerUserId="7" CreationDate="2015-01-27T20:09:32.720" Title="Café &amp; tea?" Body="&lt;p&gt;Why&#x1B;not&#xA;" Tags="&lt;tea&gt;&lt;milk&gt;" />
  <row Id="3" PostTypeId="2" OwnerUserId="7" CreationDate="2015-01-03T00:00:00.000" />
  <row Id="4" PostTypeId="1" ClosedDate="2015-02-01" AnswerCount="1" Title="¿Cuál es la mejor manera de guardar el café?" Body="Compré un kilo de granos la semana pasada y quiero saber si debo ponerlos en el congelador o dejarlos en la cocina para que no pierdan su sabor." Tags="|storage|" />
  <row Id="5" PostTypeId="1" OwnerUserId="9" Title="What is the best way to keep the beans that I bought last week?" />
  <row Id="6" PostTypeId="5" OwnerUserId="7" />
</posts>`
	users = `<users>
  <row Id="7" Reputation="12" DisplayName="user7" CreationDate="2014-03-01T00:00:00.000" WebsiteUrl="http://example.org" AboutMe="&lt;a href=&quot;http://example.net/a&quot;&gt;me&lt;/a&gt;" />
</users>`
)

func writeDump(t *testing.T, posts string) []string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "tea.stackexchange.com")
	if err := cmp.Or(os.Mkdir(dir, 0o700),
		os.WriteFile(filepath.Join(dir, postsFile), []byte(posts), 0o600),
		os.WriteFile(filepath.Join(dir, usersFile), []byte(users), 0o600)); err != nil {
		t.Fatal(err)
	}
	return []string{dir}
}

func mustImport(t *testing.T, dirs []string, opts Options) []*Question {
	t.Helper()
	questions, _, err := Import(t.Context(), dirs, opts)
	if err != nil {
		t.Fatal(err)
	}
	return questions
}

func list(questions []*Question, field func(*Question) string) (values []string) {
	for _, q := range questions {
		values = append(values, field(q))
	}
	return values
}

func id(q *Question) string { return q.ID }

func TestQuestionsAreJoinedToTheirAskers(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder()
	wide, _ := utf16.String(strings.Replace(posts, "utf-8", "utf-16", 1))
	for _, file := range []string{posts, wide} {
		questions := mustImport(t, writeDump(t, file), Options{ByTag: true, Reputation: true})
		var first strings.Builder
		encoder := json.NewEncoder(&first)
		encoder.SetEscapeHTML(false)
		const want = `{"id":"tea:2","site":"tea","category":"tea","outcome":"accepted","title":"Café & tea?","body":"<p>Why not\n",` +
			`"tags":["tea","milk"],"created":"2015-01-27T20:09:32.720","asker":"tea:7","about":"<a href=\"http://example.net/a\">me</a>",` +
			`"links":"http://example.org http://example.net/a","joined":"2014-03-01T00:00:00.000","reputation":12,"questions":0,"answers":2,"best_answers":1}`
		if err := encoder.Encode(questions[0]); err != nil || first.String() != want+"\n" {
			t.Errorf("got %s%v", &first, err)
		}
		rest := list(questions[1:], func(q *Question) string {
			return fmt.Sprintln(q.Category, q.Outcome, q.User, q.Reputation)
		})
		if !slices.Equal(rest, []string{"storage closed  <nil>\n", "untagged unanswered tea:9 <nil>\n"}) {
			t.Errorf("got %q", rest)
		}
	}
}

func TestAnAskerTellsNothingOfWhatCameLater(t *testing.T) {
	const history = `<posts>
  <row Id="1" PostTypeId="1" OwnerUserId="7" CreationDate="2015-03-01T00:00:00.000" />
  <row Id="2" PostTypeId="1" OwnerUserId="7" CreationDate="2015-01-01T00:00:00.000" AcceptedAnswerId="3" />
  <row Id="3" PostTypeId="2" OwnerUserId="7" CreationDate="2015-01-01T00:00:00.000" />
  <row Id="4" PostTypeId="2" OwnerUserId="7" CreationDate="2015-04-01T00:00:00.000" />
  <row Id="5" PostTypeId="1" OwnerUserId="7" CreationDate="2015-05-01T00:00:00.000" />
  <row Id="6" PostTypeId="2" OwnerUserId="7" CreationDate="2015-06-01T00:00:00.000" />
</posts>`
	got := list(mustImport(t, writeDump(t, history), Options{}), func(q *Question) string {
		return fmt.Sprint(q.ID, " ", *q.Questions, *q.Answers, *q.BestAnswers, q.Reputation)
	})
	if want := []string{"tea:1 1 1 1 <nil>", "tea:2 0 0 0 <nil>", "tea:5 2 2 1 <nil>"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMadeUpPostsAreLeftOut(t *testing.T) {
	const dump = `<posts>
  <row Id="1" PostTypeId="1" OwnerUserId="-1" CreationDate="2025-01-01T00:00:00.000" />
  <row Id="1000000001" PostTypeId="1" OwnerUserId="-1" CreationDate="2020-01-01T00:00:00.000" />
  <row Id="1000000010" PostTypeId="2" OwnerUserId="-1" CreationDate="2020-01-01T00:00:00.000" />
</posts>`
	kept, seen, err := Import(t.Context(), writeDump(t, dump), Options{})
	if err != nil || seen != 1 || len(kept) != 1 || *kept[0].Questions+*kept[0].Answers != 0 {
		t.Errorf("kept %q of %d (error %v), or counted them for their owner", list(kept, id), seen, err)
	}
}

func TestOneLanguageIsKept(t *testing.T) {
	got := list(mustImport(t, writeDump(t, posts), Options{Language: "en"}), id)
	if !slices.Equal(got, []string{"tea:2", "tea:5"}) {
		t.Errorf("kept %q", got)
	}
}

func TestSampleIsTheLowestRanksOfEachCategory(t *testing.T) {
	text := "<posts>\n"
	for i := 1; i <= 500; i++ {
		text += fmt.Sprintf(`<row Id="%d" PostTypeId="1" Tags="|t%d|" />`+"\n", i, min(i/3, 1+i%2))
	}
	dirs := writeDump(t, text+"</posts>")
	all := mustImport(t, dirs, Options{ByTag: true})
	want := slices.DeleteFunc(slices.Clone(all), func(q *Question) bool {
		lower := slices.DeleteFunc(slices.Clone(all), func(other *Question) bool {
			return other.Category != q.Category || other.rank >= q.rank
		})
		return len(lower) >= 7
	})
	got := list(mustImport(t, dirs, Options{ByTag: true, Sample: 7}), id)
	if len(got) != 2+7+7 || !slices.Equal(got, list(want, id)) {
		t.Errorf("got %q, want %q", got, list(want, id))
	}
	if slices.Equal(got, list(mustImport(t, dirs, Options{ByTag: true, Sample: 7, Seed: 2}), id)) {
		t.Error("the seed changes nothing")
	}
}

func TestSamplerHoldsTwiceItsSizeAtMost(t *testing.T) {
	s := &sampler{size: 5, categories: map[string]*reservoir{}}
	for i := range 5000 {
		if q := (&Question{ID: fmt.Sprint(i)}); s.wants(q) {
			s.add(q)
		}
		if held := len(s.categories[""].questions); held > 10 {
			t.Fatalf("it holds %d", held)
		}
	}
}

func TestBadDumpsNameTheirLine(t *testing.T) {
	for file, want := range map[string]string{
		strings.TrimSuffix(posts, "</posts>"):         "line 9: unexpected EOF",
		strings.Replace(posts, `Id="5"`, `Id="x"`, 1): `line 7: Id is "x"`,
		strings.Replace(posts, `Id="5"`, `Id=5`, 1):   "line 7: unquoted",
		strings.Replace(posts, ` Id="5"`, ``, 1):      "line 7: the row has no Id",
		"<posts>\n" + strings.Repeat("x", maxLine+1):  "line 2: the line is over 4 MiB",
		users: "line 1: it does not start with <posts>",
		"":    "line 1: it does not start with <posts>",
	} {
		_, _, err := Import(t.Context(), writeDump(t, file), Options{})
		if err == nil || !strings.Contains(err.Error(), "Posts.xml "+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
