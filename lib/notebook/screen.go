package notebook

import (
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"os"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
	"golang.org/x/term"
)

// An output is one thing to show, in every form that it has.
type output struct {
	text, markdown string
	png, gif       []byte
}

// A screen is where a cell's output goes.
type screen interface {
	show(output)
	// status redraws the one line that shows progress; empty text erases it.
	status(text string, fraction float64)
	// sketch redraws a provisional output, if someone watches, and settle puts the final one in its place.
	sketch(draw func() output)
	settle(output)
}

// newScreen returns Jupyter or the terminal. Progress shows only if someone watches.
func newScreen(watched bool) screen {
	if gonbui.IsNotebook {
		return &jupyter{watched: watched}
	}
	s := &terminal{out: os.Stdout, progress: io.Discard}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		s.progress = os.Stderr
	}
	return s
}

type jupyter struct {
	watched  bool
	mu       sync.Mutex
	statusID string
	sketchID string
	visible  bool // whether the bar is on the page
}

func (o output) data() map[protocol.MIMEType]any {
	data := map[protocol.MIMEType]any{protocol.MIMETextPlain: o.text}
	if o.markdown != "" {
		data[protocol.MIMETextMarkdown] = o.markdown
	}
	if o.png != nil {
		data[protocol.MIMEImagePNG] = o.png
	}
	if o.gif != nil { // as HTML, since exported pages drop image/gif
		data[protocol.MIMETextHTML] = fmt.Sprintf(`<img alt="%s" src="data:image/gif;base64,%s">`,
			html.EscapeString(o.text), base64.StdEncoding.EncodeToString(o.gif))
	}
	return data
}

func (j *jupyter) show(o output) { j.showAs("", o) }

// showAs redraws the display with that id, or for none adds one.
func (j *jupyter) showAs(id string, o output) {
	j.status("", 0)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.statusID = "" // the next bar goes below this output
	gonbui.SendData(&protocol.DisplayData{Data: o.data(), DisplayID: id})
	j.flush() // nothing waits for the output at the cell's end
}

func (j *jupyter) status(text string, fraction float64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.watched || text == "" && !j.visible {
		return
	}
	j.visible = text != ""
	if j.statusID == "" {
		j.statusID = gonbui.UniqueId()
	}
	if text != "" {
		text = fmt.Sprintf(`<progress max="1" value="%.4f" style="width:16em;vertical-align:middle"></progress> %s`, fraction, html.EscapeString(text))
	}
	gonbui.UpdateHTML(j.statusID, text)
	if !j.visible {
		j.flush()
	}
}

func (j *jupyter) sketch(draw func() output) {
	if !j.watched {
		return
	}
	data := draw().data()
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.sketchID == "" {
		j.sketchID = gonbui.UniqueId()
	}
	gonbui.SendData(&protocol.DisplayData{Data: data, DisplayID: j.sketchID})
}

func (j *jupyter) settle(o output) {
	j.mu.Lock()
	id := j.sketchID
	j.sketchID = ""
	j.mu.Unlock()
	j.showAs(id, o)
}

// flush waits for the kernel, but not for one that has gone away.
func (*jupyter) flush() {
	done := make(chan struct{})
	go func() {
		gonbui.Sync()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(30 * time.Second):
	}
}

type terminal struct{ out, progress io.Writer }

func (t *terminal) show(o output) {
	t.status("", 0)
	_, _ = fmt.Fprintln(t.out, o.text)
}

func (t *terminal) status(text string, _ float64) { _, _ = fmt.Fprint(t.progress, "\r\x1b[K", text) }

func (*terminal) sketch(func() output) {}
func (t *terminal) settle(o output)    { t.show(o) }
