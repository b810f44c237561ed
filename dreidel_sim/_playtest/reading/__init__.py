"""Reading logs as people keep them: bytes to text, text or workbook to rows, rows to named columns."""
