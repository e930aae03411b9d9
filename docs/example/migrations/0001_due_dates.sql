CREATE INDEX CONCURRENTLY invoices_by_due_date ON invoices (due_date);
