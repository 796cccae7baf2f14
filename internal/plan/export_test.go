package plan

// Render returns the file that Compose does, with the header as it is.
func (p Plan) Render() string {
	return p.Header.render() + p.Record.addTo(p.Draft.Render())
}
