-- Puts links to a chapter's notebook, worksheet, slides and handout at the top of its page.

local function exists(path)
  local file = io.open(pandoc.path.join({ quarto.project.directory, path }))
  return file ~= nil and file:close()
end

function Pandoc(doc)
  if not quarto.doc.is_format("html") then
    return doc
  end
  local name = pandoc.path.split_extension(pandoc.path.filename(quarto.doc.input_file))
  local has_exercises = false
  doc:walk({ Div = function(div) has_exercises = has_exercises or div.identifier:match("^exr%-") end })

  local links = pandoc.Inlines({})
  local function add(text, target, icon, attributes)
    local picture = pandoc.RawInline("html", '<i class="bi bi-' .. icon .. '" aria-hidden="true"></i>')
    links:insert(pandoc.Link({ picture, pandoc.Str(text) }, target, "", attributes or {}))
  end
  -- Without the second attribute, Quarto looks for a page made from the notebook.
  local function add_notebook(text, file, icon)
    add(text, "../downloads/" .. file, icon, { download = file, ["data-noresolveinput"] = "true" })
  end

  add_notebook("Notebook", name .. ".ipynb", "journal-code")
  if has_exercises then
    add_notebook("Worksheet", name .. "-worksheet.ipynb", "pencil-square")
  end
  if exists("slides/" .. name .. ".qmd") then
    add("Slides", "../slides/" .. name .. ".html", "easel")
  end
  add("PDF handout", name .. ".pdf", "file-earmark-pdf")
  doc.blocks:insert(1, pandoc.Div(pandoc.Plain(links), { class = "button-row" }))
  return doc
end
