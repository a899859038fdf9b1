package advice

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

var asFlags = Wording{Setting: Setting.Flag}

func TestASettingIsWordedAsAKeyOrAFlag(t *testing.T) {
	for _, c := range []struct {
		setting   Setting
		key, flag string
	}{
		{Key("sheet"), "data.sheet", "--sheet"},
		{Set("footer", 0), "data.footer: 0", "--footer 0"},
		{Set("missing", List{`"a"`, `"b"`}), `data.missing: ["a", "b"]`, `--missing "a" --missing "b"`},
		{Set("rename", Entry{3, "age"}), "data.rename: {3: age}", "--rename 3=age"},
		{Setting{Section: "data.files[1]", Name: "header"}, "data.files[1].header", "--header"},
	} {
		if key, flag := c.setting.String(), c.setting.Flag(); key != c.key || flag != c.flag {
			t.Errorf("got %s and %s, want %s and %s", key, flag, c.key, c.flag)
		}
	}
}

func TestOnlySettingsAreRewordedHoweverTheErrorIsWrapped(t *testing.T) {
	fix := Errorf("set %v", Key("sheet"))
	inner := Errorf("%s has %q: %w; %v", "my data.sheet.csv", "100% data.header: 1", fs.ErrInvalid, fix)
	err := errors.Join(
		errors.New("no data.footer here"),
		fmt.Errorf("in data.format.csv: %w, and %w (see data.sheet)", inner, Errorf("use %v", Set("footer", 1))),
	)
	const text = "no data.footer here\nin data.format.csv: " +
		`my data.sheet.csv has "100%% data.header: 1": invalid argument; set %s, and use %s (see data.sheet)`
	if want := fmt.Sprintf(text, "data.sheet", "data.footer: 1"); err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
	worded := fmt.Errorf("%w", asFlags.Apply(err))
	if want := fmt.Sprintf(text, "--sheet", "--footer 1"); worded.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", worded, want)
	}
	if !errors.Is(worded, fs.ErrInvalid) {
		t.Error("the cause is lost")
	}
	if again := (Wording{Setting: Setting.String}).Apply(worded); again.Error() != err.Error() {
		t.Errorf("the outer wording should win, got\n%v", again)
	}
	if asFlags.Apply(nil) != nil {
		t.Error("no error became one")
	}
}

func TestAWrapperCanBeOmitted(t *testing.T) {
	wrapper := &fs.PathError{Op: "open", Path: "plan.yaml", Err: Errorf("set %v", Key("id"))}
	wording := asFlags
	wording.Omit = func(err error) bool { return err == wrapper } //nolint:errorlint // this very level
	if got := wording.Apply(fmt.Errorf("first: %w", wrapper)).Error(); got != "first: set --id" {
		t.Errorf("got %s", got)
	}
}
