-- Does what a user would with the documented set-up, and writes what Neovim showed to the file named in SESSION_RESULT.
local seen = {}

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 20), 'gave up waiting for ' .. what)
end

local function diagnostics(code)
  return vim.tbl_filter(function(diagnostic) return diagnostic.code == code end, vim.diagnostic.get(0))
end

local function lines_of(code)
  local lines = vim.tbl_map(function(diagnostic) return diagnostic.lnum + 1 end, diagnostics(code))
  table.sort(lines)
  return lines
end

local function buffer_text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n')
end

local function hover()
  local source = vim.api.nvim_get_current_buf()
  vim.lsp.buf.hover()
  wait_for('the hover', function() return vim.b[source].lsp_floating_preview ~= nil end)
  local window = vim.b[source].lsp_floating_preview
  local text = buffer_text(vim.api.nvim_win_get_buf(window))
  vim.api.nvim_win_close(window, true)
  return text
end

local function act(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(title) ~= nil end })
end

local function session()
  vim.cmd.edit('src/cart.ts')
  wait_for('survivors', function() return #diagnostics('survivor') > 0 and #diagnostics('uncovered') > 0 end)
  seen.survivors = lines_of('survivor')
  seen.uncovered = lines_of('uncovered')

  vim.api.nvim_win_set_cursor(0, { 22, 35 })
  seen.hover = hover()
  act('Stryker comment')
  wait_for('the comment', function() return vim.list_contains(lines_of('survivor'), 38) end)
  seen.comment = vim.fn.getline(22)
  seen.survivorsWithoutReason = lines_of('survivor')

  vim.fn.setline(22, vim.trim(vim.fn.getline(22)) .. ' Either way one line is left.')
  wait_for('the review', function() return not vim.list_contains(lines_of('survivor'), 23) end)
  seen.survivorsWithReason = lines_of('survivor')

  vim.cmd.edit('test/cart.test.ts')
  local tests = vim.api.nvim_get_current_buf()
  wait_for('skips', function() return #diagnostics('skip') > 0 end)
  vim.api.nvim_win_set_cursor(0, { 27, 6 })
  act('allow%-list')
  wait_for('the entry', function()
    local list = vim.fn.bufnr('skip-allowlist.toml')
    return list > 0 and buffer_text(list):find('reason') ~= nil
  end)
  vim.cmd.buffer('skip-allowlist.toml')
  seen.entry = buffer_text(0)
  wait_for('the complaint', function() return #diagnostics('review') > 0 end)
  vim.cmd.buffer(tests)
  seen.skipsWithoutReason = lines_of('skip')

  vim.cmd.buffer('skip-allowlist.toml')
  vim.cmd([[%s/^reason = .*/reason = "The cap is not decided yet."/]])
  vim.cmd([[%s/^owner = .*/owner = "checkout"/]])
  vim.cmd([[%s/^runs_for_real = .*/runs_for_real = "nowhere yet"/]])
  vim.cmd.write()
  vim.cmd.buffer(tests)
  wait_for('the allowed skip', function() return not vim.list_contains(lines_of('skip'), 27) end)
  seen.skipsWithReason = lines_of('skip')
end

local ok, failure = pcall(session)
if not ok then seen.failure = failure end
vim.fn.writefile({ vim.json.encode(seen) }, vim.env.SESSION_RESULT)
vim.cmd('qall!')
