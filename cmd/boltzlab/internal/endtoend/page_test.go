//go:build endtoend

package endtoend

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

// patience only ends a test that hangs. No test measures time.
const patience = 4 * time.Minute

// A page is one notebook open in JupyterLab. It acts as a person would, by mouse and keyboard.
type page struct {
	*rod.Page
	t *testing.T
}

// current selects within the notebook in front.
const current = ".jp-NotebookPanel:not(.lm-mod-hidden) "

func startBrowser(t *testing.T) *rod.Browser {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("%v: install Chromium, or name it in CHROMIUM", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	l := launcher.New().Bin(program).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update")
	browser := rod.New().ControlURL(l.MustLaunch()).MustConnect()
	t.Cleanup(func() {
		if browser.Close() != nil {
			l.Kill()
		}
		l.Cleanup()
	})
	return browser
}

// open shows a notebook in a fresh workspace, and waits for its kernel.
func open(t *testing.T, browser *rod.Browser, lab *url.URL, notebook string) page {
	t.Helper()
	tab := browser.MustPage().WithPanic(func(err any) { t.Fatal(err) })
	p := page{tab.MustSetViewport(1280, 900, 1, false).Timeout(2 * patience), t}
	t.Cleanup(func() {
		if t.Failed() {
			shown, err := tab.Timeout(10 * time.Second).Eval(withSelector(`$(".jp-OutputArea, .jp-InputPrompt").map(e => e.textContent).join(" ")`))
			t.Logf("the page showed: %v (%v)", shown, err)
		}
		// Closing the tab in the usual way would wait at the question about unsaved changes.
		if _, err := (proto.TargetCloseTarget{TargetID: tab.TargetID}).Call(browser); err != nil {
			t.Error(err)
		}
	})
	p.MustNavigate(fmt.Sprintf("http://%s/lab/tree/%s?reset&%s", lab.Host, notebook, lab.RawQuery))
	// GoNB's state may stay unknown until it has run a cell.
	p.until("the kernel is ready", `/Go \(gonb\) \| (Idle|Unknown)/.test(document.querySelector('#jp-main-statusbar')?.innerText)`)
	return p
}

// until waits for a JavaScript condition, in which $(css) lists elements of the notebook.
func (p page) until(what, condition string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if held, err := p.Eval(withSelector("!!(" + condition + ")")); err == nil && held.Value.Bool() {
			return
		}
	}
	p.t.Fatalf("waited in vain until %s", what)
}

// value returns the value of a JavaScript expression as text.
func (p page) value(expression string) string {
	return p.MustEval(withSelector("String(" + expression + ")")).Str()
}

func withSelector(expression string) string {
	return fmt.Sprintf("() => { const $ = css => [...document.querySelectorAll(%q + css)]; return %s }", current, expression)
}

// choose opens a menu and follows its items by their labels.
func (p page) choose(menu string, items ...string) {
	p.MustElementR(".lm-MenuBar-item", "^"+menu+"$").MustClick()
	for _, item := range items {
		p.MustElementR(".lm-Menu-itemLabel", "^"+item+"$").MustClick()
	}
}

// source returns the code of the first cell that contains text, and puts the cursor in that cell.
func (p page) source(text string) string {
	p.t.Helper()
	for _, cell := range p.MustElements(current + ".jp-CodeCell") {
		editor := cell.MustScrollIntoView().MustElement(".cm-content")
		code := editor.MustEval(`() => [...this.querySelectorAll('.cm-line')].map(line => line.textContent).join('\n')`).Str()
		if strings.Contains(code, text) {
			editor.MustFocus()
			return code
		}
	}
	p.t.Fatalf("no cell contains %q", text)
	return ""
}

// retype replaces the code of the cell that has the cursor.
func (p page) retype(code string) {
	p.KeyActions().Press(input.ControlLeft).Type(input.KeyA).MustDo()
	p.MustInsertText(code)
}

// start runs the active cell.
func (p page) start() {
	p.choose("Run", "Run Selected Cell and Do not Advance")
	p.until("the cell starts", anyRunning)
}

// runAll clears the saved outputs, and starts every cell.
func (p page) runAll() {
	p.choose("Edit", "Clear Outputs of All Cells")
	p.until("the saved pictures are gone", `$('.jp-OutputArea img').length == 0`)
	p.choose("Run", "Run All Cells")
	p.until("the cells start", anyRunning)
}

const anyRunning = `$('.jp-InputPrompt').some(prompt => prompt.textContent.includes('*'))`

func (p page) finish() {
	p.t.Helper()
	p.until("all cells end", "!"+anyRunning)
}

func (p page) wantNoErrors() {
	p.t.Helper()
	if text := p.value(`$('[data-mime-type="application/vnd.jupyter.stderr"]').map(e => e.textContent)`); text != "" {
		p.t.Fatalf("a cell failed: %s", text)
	}
}
