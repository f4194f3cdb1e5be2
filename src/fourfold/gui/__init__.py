"""The window. Views only draw; every change goes through the document."""
