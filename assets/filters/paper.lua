-- Lays out tabs, code cells and figures for the PDF handout. handout.typ defines what it calls.

if not quarto.doc.is_format("typst") then
  return {}
end

local WIDEST_FIGURE = 6.6 -- inches: the width of the text
local PIXELS_PER_INCH = 135 -- brings a figure's labels to about the size of the text

local function call(opening, blocks)
  blocks:insert(1, pandoc.RawBlock("typst", opening))
  blocks:insert(pandoc.RawBlock("typst", "]"))
  return blocks
end

-- The tabs follow one another, each under its name.
local function tabs_in_a_column(div)
  local tabs = pandoc.List()
  for _, block in ipairs(div.content) do
    if block.t == "Header" then
      tabs:insert({ name = pandoc.utils.stringify(block), body = pandoc.Blocks({}) })
    else
      tabs[#tabs].body:insert(block)
    end
  end
  local column = pandoc.Blocks({})
  for _, tab in ipairs(tabs) do
    column:extend(call(string.format("#tab(%q)[", tab.name), tab.body))
  end
  return column
end

function Div(div)
  if div.classes:includes("panel-tabset") then
    return tabs_in_a_column(div)
  elseif div.classes:includes("cell-output") and div.content[1].t == "CodeBlock" then
    local text = pandoc.RawBlock("typst", "````\n" .. div.content[1].text .. "\n````")
    return call("#output[", pandoc.Blocks(text))
  end
end

-- Folded code only draws a figure, which says the same in less room.
function CodeBlock(block)
  if block.attributes["code-fold"] == "true" then
    return {}
  end
end

function Image(image)
  local pixels = tonumber(image.attributes.width)
  if pixels then
    image.attributes.width = math.min(pixels / PIXELS_PER_INCH, WIDEST_FIGURE) .. "in"
    image.attributes.height = nil
    return image
  end
end

-- A picture with no caption, as in a solution, is centred like the others.
function Para(para)
  local only = #para.content == 1 and para.content[1]
  if only and only.t == "Image" and #only.caption == 0 then
    return call("#align(center)[", pandoc.Blocks(para))
  end
end

-- Pandoc keeps raw HTML for the web alone.
function Inlines(inlines)
  for i, inline in ipairs(inlines) do
    if inline.t == "RawInline" and inline.text == "<code>" then
      inlines[i] = pandoc.RawInline("typst", "#typed[")
    elseif inline.t == "RawInline" and inline.text == "</code>" then
      inlines[i] = pandoc.RawInline("typst", "];")
    end
  end
  return inlines
end

-- Another page of the site is no place that a PDF can lead to.
function Link(link)
  if not link.target:match("^#") and not link.target:match("^%a+:") then
    return link.content
  end
end
