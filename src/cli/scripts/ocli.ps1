# Load with: ocli completion powershell | Out-String | Invoke-Expression
Register-ArgumentCompleter -Native -CommandName ocli -ScriptBlock {
    param($current, $ast, $cursor)
    $words = @($ast.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
    # Before 7.3, PowerShell drops an empty argument unless it is quoted twice.
    if ($current -eq '' -and $PSVersionTable.PSVersion -lt [version]'7.3') { $current = '""' }
    & ocli __complete '--' @words $current 2>$null | ForEach-Object {
        $word, $about = $_ -split "`t", 2
        $quoted = if ($word -match '^[\w.+/-]+$') { $word } else {
            "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($word) + "'"
        }
        [Management.Automation.CompletionResult]::new($quoted, $word, 'ParameterValue', "$word $about")
    }
}
