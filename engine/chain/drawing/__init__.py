"""Where states, arrows and labels go. A point is a complex number in canvas units, with y running down."""
