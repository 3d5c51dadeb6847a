"""From a Member and its template to objects, and the Platform rules that judge them."""
