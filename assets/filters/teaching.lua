-- Turns the notebooks' exercises, quick questions and recorded R output into their form on the
-- site or on paper. docs/authoring.qmd shows the markup, which is chosen to read well in JupyterLab.

local on_paper = quarto.doc.is_format("typst")
local stringify = pandoc.utils.stringify
local GRADES = { Pencil = true, Code = true, Open = true }

-- On paper nothing folds, so hints, solutions and answers are gathered at the end.
local answers, solutions = pandoc.Blocks({}), pandoc.Blocks({})
local PAPER_NOTE = "In this handout, tabs follow one another and a slider shows one of its steps. "
  .. "Answers, hints and solutions are at the end."
local n_questions, n_exercises = 0, 0
local exercise_numbers = {} -- by link target

local function is_tag(block, tag)
  return block.t == "RawBlock" and block.text:match("^%s*<" .. tag .. "[ >]") ~= nil
end

local function join(...)
  local joined = pandoc.Blocks({})
  for _, blocks in ipairs({ ... }) do
    joined:extend(pandoc.Blocks(blocks))
  end
  return joined
end

local function wrap(format, opening, blocks, closing)
  return join(pandoc.RawBlock(format, opening), blocks, pandoc.RawBlock(format, closing))
end

local function folded(class, summary, body)
  local label = wrap("html", "<summary>", { pandoc.Plain(summary) }, "</summary>")
  return wrap("html", '<details class="' .. class .. '">', join(label, body), "</details>")
end

-- Splits blocks into those outside any <details>, and a list of { summary, body } for the rest.
local function split_details(blocks)
  local outside, details = pandoc.Blocks({}), pandoc.List()
  local target = outside
  for _, block in ipairs(blocks) do
    if is_tag(block, "details") then
      details:insert({ summary = pandoc.Blocks({}), body = pandoc.Blocks({}) })
    elseif is_tag(block, "summary") then
      target = details[#details].summary
    elseif is_tag(block, "/summary") then
      target = details[#details].body
    elseif is_tag(block, "/details") then
      target = outside
    else
      target:insert(block)
    end
  end
  for _, item in ipairs(details) do
    item.summary = pandoc.utils.blocks_to_inlines(item.summary)
  end
  return outside, details
end

local function run_in(label, blocks)
  local lead = pandoc.Inlines({ pandoc.Strong(label), pandoc.Space() })
  if blocks[1] and blocks[1].t == "Para" then
    return join(pandoc.Para(lead .. blocks[1].content), { table.unpack(blocks, 2) })
  end
  return join(wrap("typst", "#block(sticky: true)[", pandoc.Para(lead), "]"), blocks)
end

local function unlisted_heading(level, text)
  return pandoc.Header(level, text, { class = "unnumbered unlisted" })
end

local function exercise(div)
  n_exercises = n_exercises + 1
  exercise_numbers["#" .. div.identifier] = n_exercises
  local heading = div.content:remove(1)
  local grade = stringify(heading):match("^(%a+): ")
  if heading.t ~= "Header" or not GRADES[grade] then
    error(div.identifier .. " must open with '#### Pencil: ', '#### Code: ' or '#### Open: '")
  end
  local title = pandoc.Inlines({ table.unpack(heading.content, 3) })

  local _, start = div.content:find_if(function(block)
    return block.t == "Header" and stringify(block) == "Solution"
  end)
  if not start then
    error(div.identifier .. " has no '##### Solution'")
  end
  local question, hints = split_details({ table.unpack(div.content, 1, start - 1) })
  local solution = pandoc.Blocks({ table.unpack(div.content, start + 1) })

  if on_paper then
    local name = pandoc.Inlines("Exercise " .. n_exercises .. ". ") .. title
    solutions:insert(unlisted_heading(3, name))
    for _, hint in ipairs(hints) do
      solutions:extend(run_in(stringify(hint.summary) .. ".", hint.body))
    end
    solutions:extend(run_in("Solution.", solution))
    local closing = "][" .. grade .. "] <" .. div.identifier .. ">"
    return join(wrap("typst", "#exercise-title[", pandoc.Plain(name), closing), question)
  end
  for _, hint in ipairs(hints) do
    question:extend(folded("hint", hint.summary, hint.body))
  end
  div.attributes["data-grade"] = grade
  div.content = join(pandoc.Header(4, title), question, folded("solution", "Solution", solution))
  return div
end

local function quick_question(div)
  n_questions = n_questions + 1
  local title = "Quick question " .. n_questions
  local question, options = split_details({ table.unpack(div.content, 2) })
  if on_paper then
    local letters = pandoc.ListAttributes(1, "LowerAlpha", "OneParen")
    local choices = options:map(function(option) return { pandoc.Plain(option.summary) } end)
    question:insert(pandoc.OrderedList(choices, letters))
    answers:insert(unlisted_heading(3, title))
    answers:insert(pandoc.OrderedList(options:map(function(o) return o.body end), letters))
    return pandoc.Div(question, { class = "callout-tip", title = title })
  end
  for _, option in ipairs(options) do
    local verdict = stringify(option.body):match("^Yes") and "right" or "wrong"
    question:extend(folded("option " .. verdict, option.summary, option.body))
  end
  question:insert(1, pandoc.Div(pandoc.Plain(title), { class = "box-title" }))
  div.content = question
  return div
end

function Div(div)
  if div.identifier:match("^exr%-") then
    return exercise(div)
  elseif div.classes:includes("quick-question") then
    return quick_question(div)
  elseif div.attributes.collapse == "true" and not on_paper then
    -- Quarto's own folded callout cannot be opened from the keyboard.
    return folded("digression", div.content[1].content, { table.unpack(div.content, 2) })
  end
end

function CodeBlock(block)
  if block.classes:includes("output") then
    return pandoc.Div(pandoc.CodeBlock(block.text), { class = "cell-output cell-output-stdout" })
  end
end

-- A link cannot be followed on paper, so it names its exercise.
local function name_exercise(link)
  local number = exercise_numbers[link.target]
  if number then
    return pandoc.Inlines(link) .. pandoc.Inlines(" (exercise\u{a0}" .. number .. ")")
  end
end

function Pandoc(doc)
  local function append(title, blocks)
    if #blocks > 0 then
      doc.blocks:extend(join(pandoc.Header(2, title, { class = "unnumbered" }), blocks))
    end
  end
  if #solutions > 0 then
    doc.blocks:insert(1, pandoc.Para(pandoc.Emph(PAPER_NOTE)))
    doc.blocks:insert(pandoc.RawBlock("typst", "#pagebreak(weak: true)"))
  end
  append("Answers to the quick questions", answers)
  append("Hints and solutions", solutions)
  return on_paper and doc:walk({ Link = name_exercise }) or doc
end
